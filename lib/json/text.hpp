// The strings and tokens of JSON that has been checked.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/basics.hpp"

namespace lexrow::json {

/// The byte that a backslash and this letter stand for, or 0.
constexpr char unescaped(char letter) {
  switch (letter) {
    case '"':
    case '\\':
    case '/':
      return letter;
    case 'b':
      return '\b';
    case 'f':
      return '\f';
    case 'n':
      return '\n';
    case 'r':
      return '\r';
    case 't':
      return '\t';
    default:
      return 0;
  }
}

/// The value of four hexadecimal digits, if they are.
std::optional<u32> read_code_unit(const char* digits);

/// A string's text in UTF-8, without its quotes and escapes. It lies in `string`, or if it has to
/// be rewritten, in `buffer`. Half a surrogate pair is encoded like any other code point.
std::string_view text_of(std::string_view string, std::string& buffer);

/// The string that has this text.
std::string string_of(std::string_view text);

/// Whether any text is a number, `true` or `false`.
bool is_scalar(std::string_view text);

/// Takes the next bracket, brace, string, number or word off a value. It is empty at the end.
std::string_view take_token(std::string_view& value);

}  // namespace lexrow::json
