#pragma once

#include <algorithm>
#include <string_view>

#include "keys/bytes.hpp"
#include "keys/dates.hpp"

namespace lexrow::keys {

struct Number {
  int value = 0;
  int digits = 0;
};

/// Takes the parts of a date off the front of a text. What is not there is not taken.
class DateText {
 public:
  explicit DateText(std::string_view text) : rest_(text) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] bool has_digit() const { return !rest_.empty() && is_digit(rest_.front()); }
  /// Whether "9:3" or "09:3" comes next.
  [[nodiscard]] bool has_clock() const {
    DateText ahead = *this;
    return ahead.take_number(2).digits > 0 && ahead.take(':') && ahead.has_digit();
  }

  bool take(char byte) { return take_one_of({&byte, 1}) != 0; }

  /// Returns the byte, or 0.
  char take_one_of(std::string_view bytes) {
    if (rest_.empty() || std::ranges::count(bytes, rest_.front()) == 0) return 0;
    const char byte = rest_.front();
    rest_.remove_prefix(1);
    return byte;
  }

  void skip(std::string_view bytes) {
    while (take_one_of(bytes) != 0) continue;
  }

  Number take_number(int most_digits) {
    Number number;
    for (; number.digits < most_digits && has_digit(); ++number.digits, rest_.remove_prefix(1)) {
      number.value = 10 * number.value + (rest_.front() - '0');
    }
    return number;
  }

  /// A whole word in any letter case.
  bool take_word(std::string_view capitals);
  /// The "st" of "1st".
  void take_ordinal();
  void take_weekday();
  /// From 1 to 12, or 0.
  int take_month();
  /// The digits behind a decimal mark, in nanoseconds.
  u32 take_fraction();
  /// A time of day with any zone. Returns false if it is not a valid one.
  bool take_time(Instant& time);

  /// Whether a date may end here.
  bool ends_well(bool all);

 private:
  [[nodiscard]] std::string_view next_word() const;
  bool take_half_of_day(int& hour);
  int take_zone();
  int take_offset();

  std::string_view rest_;
};

}  // namespace lexrow::keys
