// The currency or percent sign beside a number.
#pragma once

#include <string>
#include <string_view>

namespace lexrow::csv {

/// The sign in "$5", "-R$ 5", "5 €" or "5%", or nothing.
std::string_view unit_of(std::string_view text);

/// The text without that unit, which it has to hold. The parentheses of "($5)" become a minus. The
/// result lies in `buffer`.
std::string_view without_unit(std::string_view text, std::string_view unit, std::string& buffer);

}  // namespace lexrow::csv
