// Numbers as text tables spell them, read straight into keys that order them by every digit.
//
// A number has a sign (+, - or the Unicode minus), digits that may be grouped in threes, a fraction
// and an exponent (e, or Fortran's D or bare sign), or is inf or infinity. Blanks and quotes around
// it are for the caller to remove.
#pragma once

#include <string>
#include <string_view>

#include "base/basics.hpp"

namespace lexrow::csv {

/// The key of an empty text, and of NA, N/A, #N/A, #NA, <NA>, NaN, NULL, None and \N in any letter
/// case. It is above every number's key, and above `-key`, which orders numbers downwards.
constexpr u64 missing_key = ~u64{0} - 1;
/// The key of any other text.
constexpr u64 not_a_number = 0;

/// A smaller key means a smaller number. Equal keys mean equal numbers, unless they have a tail.
u64 number_key(std::string_view text, char decimal_mark);

/// Whether the number has more than the 15 significant digits that a key holds, or an exponent
/// beyond about 2,000.
constexpr bool has_tail(u64 key) { return key % 2 == 1; }

/// For a number whose key has a tail: appends bytes that order it among the others of that key. No
/// tail is a prefix of another one of the same key.
void append_tail(std::string_view text, char decimal_mark, std::string& bytes);

/// '.' or ',' if the text is a number under that decimal mark alone, and otherwise 0.
char shown_decimal_mark(std::string_view text);

/// '.' or ',' if the text is a number such as 1.234, whose mark may be a decimal one or may group
/// thousands, and otherwise 0.
char doubtful_mark(std::string_view text);

}  // namespace lexrow::csv
