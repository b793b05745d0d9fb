#include "cli/rows/numbers.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <string>
#include <tuple>

namespace lexrow::cli::rows {
namespace {

bool is_missing(std::string_view text) {
  return text.empty() || (text.size() == 2 && (text[0] | ' ') == 'n' && (text[1] | ' ') == 'a');
}

std::optional<double> parse_with_point(std::string_view text) {
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (end != text.data() + text.size()) return std::nullopt;
  // Out of range, strtod gives the infinity or zero that from_chars holds back.
  return error == std::errc{} ? value : std::strtod(std::string(text).c_str(), nullptr);
}

/// sign × 0.digits × 10^exponent, with no zero at either end of the digits.
struct Decimal {
  int sign = 0;
  std::int64_t exponent = 0;
  std::string digits{};
};

Decimal to_decimal(std::string_view text) {
  constexpr std::int64_t largest_exponent = std::int64_t{1} << 62;
  Decimal number{.sign = text.starts_with('-') ? -1 : 1};
  if (text.find_first_of("iI") != std::string_view::npos) {
    return {number.sign, std::numeric_limits<std::int64_t>::max()};
  }
  const std::string_view mantissa = text.substr(0, text.find_first_of("eE"));
  if (mantissa.size() < text.size()) {
    const std::string exponent(text.substr(mantissa.size() + 1));
    number.exponent = std::clamp<std::int64_t>(std::strtoll(exponent.c_str(), nullptr, 10),
                                               -largest_exponent, largest_exponent);
  }
  bool in_fraction = false;
  for (const char digit : mantissa) {
    in_fraction |= digit == '.' || digit == ',';
    if (digit < '0' || digit > '9') continue;
    const bool leading_zero = digit == '0' && number.digits.empty();
    if (!leading_zero) number.digits += digit;
    if (leading_zero && in_fraction) --number.exponent;
    if (!leading_zero && !in_fraction) ++number.exponent;
  }
  number.digits.resize(number.digits.find_last_not_of('0') + 1);
  return number.digits.empty() ? Decimal{} : number;
}

}  // namespace

std::optional<double> parse_value(std::string_view text, char decimal_mark) {
  if (is_missing(text)) return std::numeric_limits<double>::quiet_NaN();
  if (decimal_mark == '.') return parse_with_point(text);
  if (text.find('.') != std::string_view::npos) return std::nullopt;
  std::string with_point(text);
  std::ranges::replace(with_point, ',', '.');
  return parse_with_point(with_point);
}

std::strong_ordering compare_exactly(std::string_view a, std::string_view b) {
  if (a == b) return std::strong_ordering::equal;
  const Decimal x = to_decimal(a);
  const Decimal y = to_decimal(b);
  if (x.sign != y.sign) return x.sign <=> y.sign;
  const auto size = [](const Decimal& number) { return std::tie(number.exponent, number.digits); };
  return x.sign > 0 ? size(x) <=> size(y) : size(y) <=> size(x);
}

}  // namespace lexrow::cli::rows
