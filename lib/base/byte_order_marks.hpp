#pragma once

#include <string_view>

namespace lexrow::base {

inline constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";
inline constexpr std::string_view utf16_le_mark = "\xFF\xFE";
inline constexpr std::string_view utf16_be_mark = "\xFE\xFF";

constexpr bool has_utf16_mark(std::string_view text) {
  return text.starts_with(utf16_le_mark) || text.starts_with(utf16_be_mark);
}

}  // namespace lexrow::base
