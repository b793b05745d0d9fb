#pragma once

#include <new>

#include <locale.h>

namespace lexrow::keys {

/// For the C library's parsers, so that the program's `setlocale` changes no result.
inline locale_t c_locale() {
  static const locale_t locale = [] {
    const locale_t made = newlocale(LC_ALL_MASK, "C", nullptr);
    return made != nullptr ? made : throw std::bad_alloc();
  }();
  return locale;
}

}  // namespace lexrow::keys
