#include "keys/key.hpp"

#include <algorithm>
#include <charconv>

#include "base/failure.hpp"

namespace lexrow::keys {
namespace {

class KeyParser {
 public:
  explicit KeyParser(std::string_view text) : text_(text), rest_(text) {}

  Key parse() {
    key_.begin.fields = positive("field") - 1;
    if (take('.')) key_.begin.bytes = positive("character") - 1;
    modifiers(key_.begin);
    if (take(',')) {
      KeyEnd end{.fields = positive("field")};
      if (take('.')) end.bytes = number("character");
      if (end.bytes > 0) --end.fields;
      modifiers(end);
      key_.end = end;
    }
    if (!rest_.empty()) fail(quote(rest_.substr(0, 1)) + " is not a modifier");
    return key_;
  }

 private:
  bool take(char expected) {
    if (!rest_.starts_with(expected)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  u64 number(const std::string& what) {
    while (take(' ')) continue;
    take('+');
    u64 value = farthest;  // Stays if the number is too large.
    const char* stop = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value).ptr;
    if (stop == rest_.data()) fail("a " + what + " number is missing");
    rest_.remove_prefix(stop - rest_.data());
    return std::min(value, farthest);
  }

  u64 positive(const std::string& what) {
    const u64 value = number(what);
    if (value == 0) fail(what + "s count from 1");
    return value;
  }

  void modifiers(KeyEnd& end) {
    const std::string_view letters = rest_.substr(0, rest_.find_first_not_of(modifier_letters));
    end.skip_blanks = letters.find('b') != std::string_view::npos;
    key_.modifiers += letters;
    rest_.remove_prefix(letters.size());
  }

  [[noreturn]] void fail(const std::string& problem) const {
    reject("invalid key " + quote(text_) + ": " + problem);
  }

  std::string_view text_;
  std::string_view rest_;
  Key key_;
};

}  // namespace

Key parse_key(std::string_view text) { return KeyParser(text).parse(); }

NamedKey parse_named_key(std::string_view text) {
  const std::size_t colon = text.find_last_not_of(modifier_letters);
  if (colon == std::string_view::npos || text[colon] != ':') return {text, {}};
  return {text.substr(0, colon), text.substr(colon + 1)};
}

Key key_of_column(u64 column, std::string_view modifiers) {
  const bool skip_blanks = modifiers.find('b') != std::string_view::npos;
  return {.begin = {.fields = column, .skip_blanks = skip_blanks},
          .end = KeyEnd{.fields = column + 1},
          .modifiers = std::string(modifiers)};
}

void settle_modifiers(Key& key, const std::string& global_modifiers) {
  if (key.modifiers.empty()) {
    key.modifiers = global_modifiers;
    key.begin.skip_blanks = key.has('b');
    if (key.end) key.end->skip_blanks = key.has('b');
  }
  // Each of D, g, h, M and n reads the key its own way. The others read it as text.
  std::string readings;
  for (const char modifier : std::string_view("DghMndiVR")) {
    if (key.has(modifier)) readings += modifier;
  }
  if (readings.size() > 1 && readings.find_first_of("DghMn") == 0) {
    reject(std::string("the modifiers ") + readings[0] + " and " + readings[1] +
           " are incompatible");
  }
}

}  // namespace lexrow::keys
