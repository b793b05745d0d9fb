// Dates and times as logs, programs and spreadsheets spell them. docs/sort.md lists the forms.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/basics.hpp"

namespace lexrow::keys {

/// Since 1970 in UTC. A leap second is the second before it, with 10^9 more nanoseconds.
struct Instant {
  std::int64_t seconds = 0;
  u32 nanoseconds = 0;

  bool operator==(const Instant&) const = default;
};

/// A set of the ways to read a date such as 01/02/03.
using DateOrders = u8;
constexpr DateOrders day_first = 1;
constexpr DateOrders month_first = 2;
constexpr DateOrders year_first = 4;
constexpr DateOrders any_order = day_first | month_first | year_first;

struct DateFormat {
  DateOrders orders = any_order;
  std::string pattern{};  ///< For strptime. It replaces the built-in forms.
};

/// Reads "dmy", "mdy", "ymd" or a pattern. An empty text leaves everything open.
DateFormat parse_date_format(const std::string& text);

struct DateReading {
  Instant instant{};
  DateOrders orders = 0;      ///< Those under which the text is a date.
  bool is_ambiguous = false;  ///< They give different instants.
};

/// Unless the date has to be `all` of the text, anything may follow it after a break.
DateReading read_date(std::string_view text, const DateFormat& format, bool all);

}  // namespace lexrow::keys
