#include "keys/collation.hpp"

#include <cerrno>
#include <cstring>
#include <new>

#include "base/failure.hpp"

namespace lexrow::keys {

Collation::Collation(const std::string& name)
    : locale_(newlocale(LC_COLLATE_MASK, name.c_str(), nullptr)) {
  if (locale_ != nullptr) return;
  if (errno == ENOMEM) throw std::bad_alloc();
  // glibc also reports a locale as missing when it runs out of memory while loading it.
  reject("the locale " + quote(name) +
         " is not installed, or cannot be loaded; 'locale -a' lists the installed ones");
}

Collation::~Collation() { freelocale(locale_); }

// A NUL would end the text for the C library, so the parts between NULs compare one after the
// other, as in GNU sort. Each part's code ends with a zero, and then a 1 if another follows.
void Collation::encode(std::string_view text, base::TextBuffer& code, std::string& copy) const {
  copy = text;
  const char* const end = copy.data() + copy.size();
  for (const char* part = copy.data(); part <= end;) {
    const u64 size = std::strlen(part);
    const u64 guess = 10 * size + 32;
    const u64 needed = strxfrm_l(code.room(guess + 1), part, guess, locale_);
    if (needed >= guess) strxfrm_l(code.room(needed + 2), part, needed + 1, locale_);
    code.commit(code.data() + code.size() + needed + 1);
    part += size + 1;
    code.append(part <= end ? 1 : 0);
  }
}

}  // namespace lexrow::keys
