// Each encoding appends bytes whose order is that of the values. Equal values give equal bytes, and
// no code is a prefix of another, so codes can be joined, and inverted to reverse their order.
#pragma once

#include <string_view>

#include "base/text_buffer.hpp"

namespace lexrow::keys {

using Encoding = void (*)(std::string_view text, base::TextBuffer& code);

void encode_text(std::string_view text, base::TextBuffer& code);
void encode_folded(std::string_view text, base::TextBuffer& code);    ///< -f
void encode_decimal(std::string_view text, base::TextBuffer& code);   ///< -n
void encode_size(std::string_view text, base::TextBuffer& code);      ///< -h
void encode_floating(std::string_view text, base::TextBuffer& code);  ///< -g
void encode_month(std::string_view text, base::TextBuffer& code);     ///< -M
void encode_version(std::string_view text, base::TextBuffer& code);   ///< -V

constexpr std::string_view size_units = "KMGTPEZY";

/// A size of a table without its unit, such as "K", " MB" or "GiB".
std::string_view number_of_size(std::string_view text);

/// A number of any length that is not negative. `whole` has no leading zeros, and `fraction` no
/// trailing ones. The first byte is 0x80 for zero, and larger otherwise.
void encode_digits(std::string_view whole, std::string_view fraction, base::TextBuffer& code);

}  // namespace lexrow::keys
