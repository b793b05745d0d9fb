#include "cli/rows/numbers.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <string>
#include <tuple>

#include "core/basics.hpp"

namespace lexrow::cli::rows {
namespace {

constexpr std::string_view digits = "0123456789";

/// Besides the point and the comma: apostrophes, and spaces plain, unbreakable and narrow. The last
/// is the unbreakable one of Windows-1252.
constexpr std::string_view group_marks[] = {
    ".", ",", "'", "\xE2\x80\x99", " ", "\xC2\xA0", "\xE2\x80\xAF", "\xA0"};

bool is_missing(std::string_view text) {
  if (text.size() == 2) return (text[0] | ' ') == 'n' && (text[1] | ' ') == 'a';
  return text.empty() || text == "N/A" || text == "#N/A";
}

std::optional<double> parse_with_point(std::string_view text) {
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (end != text.data() + text.size()) return std::nullopt;
  // Out of range, strtod gives the infinity or zero that from_chars holds back.
  return error == std::errc{} ? value : std::strtod(std::string(text).c_str(), nullptr);
}

std::optional<double> parse_ungrouped(std::string_view text, char decimal_mark) {
  if (decimal_mark == '.') return parse_with_point(text);
  if (text.find('.') != std::string_view::npos) return std::nullopt;
  std::string with_point(text);
  std::ranges::replace(with_point, ',', '.');
  return parse_with_point(with_point);
}

/// One to three digits, then groups of three with the same mark before each, then any fraction.
[[gnu::noinline]] std::optional<double> parse_grouped(std::string_view text, char decimal_mark) {
  const u64 sign = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
  const u64 lead = text.find_first_not_of(digits, sign);
  if (lead == sign || lead > sign + 3 || text[sign] == '0') return std::nullopt;
  std::string ungrouped(text.substr(0, lead));
  text.remove_prefix(lead);
  const auto* mark = std::ranges::find_if(group_marks, [&](std::string_view candidate) {
    return candidate.front() != decimal_mark && text.starts_with(candidate);
  });
  if (mark == std::end(group_marks)) return std::nullopt;
  for (; text.starts_with(*mark); text.remove_prefix(3)) {
    text.remove_prefix(mark->size());
    if (std::min(text.find_first_not_of(digits), text.size()) != 3) return std::nullopt;
    ungrouped += text.substr(0, 3);
  }
  if (!text.empty() && text.front() != decimal_mark) return std::nullopt;
  return parse_ungrouped(ungrouped.append(text), decimal_mark);
}

/// sign × 0.digits × 10^exponent, with no zero at either end of the digits.
struct Decimal {
  int sign = 0;
  std::int64_t exponent = 0;
  std::string digits{};
};

Decimal to_decimal(std::string_view text, char decimal_mark) {
  constexpr std::int64_t largest_exponent = std::int64_t{1} << 62;
  text.remove_prefix(text.find_first_not_of("\" \t"));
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
    in_fraction |= digit == decimal_mark;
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
  if (decimal_mark == '.') {
    // A short cut for nearly every cell.
    double value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (end == text.end() && error == std::errc{}) return value;
  }
  if (const std::optional<double> value = parse_ungrouped(text, decimal_mark)) return value;
  return parse_grouped(text, decimal_mark);
}

bool is_doubtful(std::string_view text) {
  return text.size() > 4 && (text.end()[-4] == '.' || text.end()[-4] == ',') &&
         parse_value(text, '.') && parse_value(text, ',');
}

std::strong_ordering compare_exactly(std::string_view a, std::string_view b, char decimal_mark) {
  if (a == b) return std::strong_ordering::equal;
  const Decimal x = to_decimal(a, decimal_mark);
  const Decimal y = to_decimal(b, decimal_mark);
  if (x.sign != y.sign) return x.sign <=> y.sign;
  const auto size = [](const Decimal& number) { return std::tie(number.exponent, number.digits); };
  return x.sign > 0 ? size(x) <=> size(y) : size(y) <=> size(x);
}

}  // namespace lexrow::cli::rows
