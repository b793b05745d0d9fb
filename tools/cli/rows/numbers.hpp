// Numbers as text tables spell them.
#pragma once

#include <compare>
#include <optional>
#include <string_view>

namespace lexrow::cli::rows {

/// The nearest double, NaN for a missing value (empty, NA, N/A, #N/A or NaN), and nothing for other
/// text. Thousands may be grouped.
std::optional<double> parse_value(std::string_view text, char decimal_mark);

/// Compares two numbers that `parse_value` accepted, by every digit. They may be in quotes.
std::strong_ordering compare_exactly(std::string_view a, std::string_view b, char decimal_mark);

}  // namespace lexrow::cli::rows
