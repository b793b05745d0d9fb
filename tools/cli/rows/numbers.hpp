// Numbers as text tables spell them.
#pragma once

#include <compare>
#include <optional>
#include <string_view>

namespace lexrow::cli::rows {

/// The nearest double, NaN for a missing value (empty, NA, N/A, #N/A or NaN), and nothing for other
/// text. Thousands may be grouped.
std::optional<double> parse_value(std::string_view text, char decimal_mark);

/// Whether it is a number such as 1.234, whose mark may be a decimal one or may group thousands.
bool is_doubtful(std::string_view text);

/// What to tell the user about one.
constexpr const char* doubtful_mark =
    "has a mark that may group thousands; name the decimal mark with --decimal . or --decimal ,";

/// Compares two numbers that `parse_value` accepted, by every digit. They may be in quotes.
std::strong_ordering compare_exactly(std::string_view a, std::string_view b, char decimal_mark);

}  // namespace lexrow::cli::rows
