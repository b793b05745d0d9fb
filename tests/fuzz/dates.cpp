// Dates. The input is a format on one line, and then a text. A date that is all of its text is the
// same date with other text behind it, and under each order that reads it.

#include "keys/dates.hpp"

#include <string>

#include <lexrow/error.hpp>

#include "harness.hpp"

namespace lexrow::fuzz {

void check(std::string_view input) {
  keys::DateFormat format;
  try {
    format = keys::parse_date_format(std::string(take_until('\n', input)));
  } catch (const Error& error) {
    return require(error.code() == ErrorCode::invalid_argument);
  }
  const keys::DateReading date = keys::read_date(input, format, /*all=*/true);
  if (date.orders == 0 || date.is_ambiguous) return;
  constexpr std::int64_t limit = std::int64_t{1} << 38;
  require(date.instant.seconds > -limit && date.instant.seconds < limit);
  if (!format.pattern.empty()) return;
  const keys::DateReading leading = keys::read_date(std::string(input) + "|x", format, false);
  require(leading.orders == date.orders && leading.instant == date.instant);
  require(keys::read_date(input, {date.orders}, true).instant == date.instant);
}

}  // namespace lexrow::fuzz
