#include "keys/collation.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <new>

#include "base/failure.hpp"
#include "keys/bytes.hpp"

namespace lexrow::keys {
namespace {

/// Ends each level of weights.
constexpr char level_end = 1;

/// The numbers at the end of a code: the entries of `Draft::texts`, and how many they are.
class Trailer {
 public:
  explicit Trailer(std::string_view code) : end_(code.data() + code.size()) {}

  [[nodiscard]] u64 count() const { return from_end(0); }
  [[nodiscard]] u64 offset(u64 text) const { return from_end(count() - text) / 2; }
  [[nodiscard]] bool is_reversed(u64 text) const { return from_end(count() - text) % 2 == 1; }

 private:
  [[nodiscard]] u64 from_end(u64 i) const { return load_big_endian(end_ - (i + 1) * sizeof(u64)); }

  const char* end_;
};

}  // namespace

Collation::Collation(const std::string& name, bool keeps_texts_apart)
    : locale_(newlocale(LC_COLLATE_MASK, name.c_str(), nullptr)),
      keeps_texts_apart_(keeps_texts_apart) {
  if (locale_ != nullptr) return;
  if (errno == ENOMEM) throw std::bad_alloc();
  // glibc also reports a locale as missing when it runs out of memory while loading it.
  reject("the locale " + quote(name) +
         " is not installed, or cannot be loaded; 'locale -a' lists the installed ones");
}

Collation::~Collation() { freelocale(locale_); }

// A NUL would end the text for the C library, so the parts between NULs compare one after the
// other, as in GNU sort. Each part ends with a zero, and then a 1 if another follows.
void Collation::encode(std::string_view text, bool reversed, base::TextBuffer& code,
                       Draft& draft) const {
  draft.copy = text;
  const char* const end = draft.copy.data() + draft.copy.size();
  for (const char* part = draft.copy.data(); part <= end;) {
    const u64 size = std::strlen(part);
    const u64 guess = 10 * size + 32;
    const u64 needed = strxfrm_l(code.room(guess + 1), part, guess, locale_);
    if (needed >= guess) strxfrm_l(code.room(needed + 1), part, needed + 1, locale_);
    char* const weights = code.data() + code.size();
    code.commit(std::find(weights, weights + needed, level_end));
    do {
      code.append(0);
    } while (code.size() < draft.start + sizeof(u64));

    draft.texts.push_back(2 * (code.size() - draft.start) + (reversed ? 1 : 0));
    code.append({part, size + 1});
    if (reversed) invert(code.data() + code.size() - size - 1, code.data() + code.size());
    part += size + 1;
    code.append(part <= end ? 1 : 0);
  }
}

void Collation::finish(base::TextBuffer& code, Draft& draft) {
  draft.texts.push_back(draft.texts.size());
  for (const u64 number : draft.texts)
    code.commit(store_big_endian(number, code.room(sizeof number)));
  draft.texts.clear();
}

Collation::Difference Collation::find_difference(std::string_view a, std::string_view b) {
  const u64 offset = std::ranges::mismatch(a, b).in1 - a.begin();
  const Trailer trailer(a);
  u64 texts_before = 0;
  while (texts_before < trailer.count() && trailer.offset(texts_before) <= offset) ++texts_before;
  if (texts_before == 0) return {offset, std::nullopt};
  const u64 text = trailer.offset(texts_before - 1);
  const bool has_ended = a.substr(text, offset - text).find('\0') != std::string_view::npos;
  return {offset, has_ended ? std::nullopt : std::optional(text)};
}

int Collation::compare(std::string_view a, std::string_view b) const {
  const Trailer of_a(a);
  const Trailer of_b(b);
  u64 in_a = 0;
  u64 in_b = 0;
  for (u64 i = 0; i < std::min(of_a.count(), of_b.count()); ++i) {
    const std::string_view before = a.substr(in_a, of_a.offset(i) - in_a);
    if (const int order = before.compare(b.substr(in_b, of_b.offset(i) - in_b))) return order;
    const char* const x = &a[of_a.offset(i)];
    const char* const y = &b[of_b.offset(i)];
    if (const int by_bytes = std::strcmp(x, y)) {
      int order = strcoll_l(x, y, locale_);
      if (order == 0 && keeps_texts_apart_) order = by_bytes;
      if (order != 0) return (order < 0) != of_a.is_reversed(i) ? -1 : 1;
    }
    in_a = of_a.offset(i) + std::strlen(x) + 1;
    in_b = of_b.offset(i) + std::strlen(y) + 1;
  }
  const u64 rest = a.size() - (of_a.count() + 1) * sizeof(u64) - in_a;
  const int order = a.substr(in_a, rest).compare(b.substr(in_b, rest));
  return order != 0 ? order : a.compare(b);
}

}  // namespace lexrow::keys
