// Numbers as text tables spell them.
#pragma once

#include <compare>
#include <optional>
#include <string_view>

namespace lexrow::cli::rows {

/// The nearest double, NaN for a missing value (empty, NA or NaN), and nothing for other text.
std::optional<double> parse_value(std::string_view text, char decimal_mark);

/// Compares two numbers that `parse_value` accepted, by every digit.
std::strong_ordering compare_exactly(std::string_view a, std::string_view b);

}  // namespace lexrow::cli::rows
