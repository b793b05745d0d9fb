#include "keys/dates.hpp"

#include <array>
#include <chrono>
#include <ctime>
#include <optional>
#include <utility>

#include "base/failure.hpp"
#include "keys/c_locale.hpp"
#include "keys/date_text.hpp"

namespace lexrow::keys {
namespace {

namespace chrono = std::chrono;

constexpr std::int64_t seconds_per_day = 86400;

/// Days since 1970, if there is such a day. A pattern's %s may give any year, but chrono's has 16
/// bits.
std::optional<std::int64_t> day_of(int year, int month, int day) {
  const chrono::year_month_day date{chrono::year(year), chrono::month(month), chrono::day(day)};
  if (year > 9999 || month > 12 || day > 31 || !date.ok()) return std::nullopt;
  return chrono::sys_days(date).time_since_epoch().count();
}

/// Two digits stand for a year from 1969 to 2068, as in POSIX.
int year_of(Number number) {
  if (number.digits > 2) return number.value;
  return number.value + (number.value < 69 ? 2000 : 1900);
}

/// Reads the date in front of a time, and what some formats put behind the time.
class DateParser {
 public:
  explicit DateParser(std::string_view text) : text_(text) {}

  DateReading read(DateOrders allowed, bool all) {
    text_.skip(" \t[");
    text_.take_weekday();
    if (!take_date() || !text_.ends_well(all)) return {};
    if (orders_ == 0) {
      const auto day = day_of(year_, month_, day_);
      return day ? DateReading{instant_on(*day + later_days_), allowed} : DateReading{};
    }
    const auto [a, b, c] = numbers_;
    const std::pair<DateOrders, std::optional<std::int64_t>> days[] = {
        {day_first, day_of(year_of(c), b.value, a.value)},
        {month_first, day_of(year_of(c), a.value, b.value)},
        {year_first, c.digits > 2 ? std::nullopt : day_of(year_of(a), b.value, c.value)}};
    DateReading reading;
    const DateOrders tried = (allowed & orders_) != 0 ? allowed & orders_ : allowed;
    for (const auto& [order, day] : days) {
      if ((tried & order) == 0 || !day) continue;
      reading.is_ambiguous |= reading.orders != 0 && reading.instant != instant_on(*day);
      reading.instant = instant_on(*day);
      reading.orders |= order;
    }
    return reading;
  }

 private:
  [[nodiscard]] Instant instant_on(std::int64_t day) const {
    return {day * seconds_per_day + time_.seconds, time_.nanoseconds};
  }

  bool take_date() {
    if (text_.has_clock()) return text_.take_time(time_);
    if (take_month_name()) return take_after_month_name();
    const Number first = text_.take_number(8);
    if (first.digits == 8) {
      year_ = first.value / 10000;
      month_ = first.value / 100 % 100;
      day_ = first.value % 100;
      // Ten digits are rather seconds since 1970.
      if (text_.has_digit())
        return DateText(text_).take_number(4).digits == 4 && text_.take_time(time_);
      return take_any_time();
    }
    if (first.digits == 4) return take_after_year(first.value) && take_any_time();
    return (first.digits == 1 || first.digits == 2) && take_after_number(first) && take_any_time();
  }

  bool take_month_name() {
    const int month = text_.take_month();
    if (month != 0) month_ = month;
    return month != 0;
  }

  /// "January 2024", "Jan 5, 2024 3:04 PM", "Jan  5 10:00:00" and "Jan  5 10:00:00 UTC 2024".
  bool take_after_month_name() {
    text_.skip(" -/");
    const Number first = text_.take_number(4);
    if (first.digits == 4) {
      year_ = first.value;
      return true;
    }
    day_ = first.value;
    text_.take_ordinal();
    text_.skip(" -/,");
    if (!text_.has_clock()) return take_year() && take_any_time();
    if (!text_.take_time(time_)) return false;
    DateText ahead = text_;
    if (const Number year = ahead.take(' ') ? ahead.take_number(5) : Number{}; year.digits == 4) {
      year_ = year.value;
      text_ = ahead;
    }
    return true;
  }

  /// "2024", "2024-01", "2024/01/05", "2024-Jan-05", "2024-036" and "2024-W05-3".
  bool take_after_year(int year) {
    year_ = year;
    const char mark = text_.take_one_of("-/.");
    if (mark == 0) return true;
    if (text_.take('W')) return take_week();
    if (!take_month_name()) {
      const Number number = text_.take_number(3);
      if (number.digits == 3) {
        later_days_ = number.value - 1;
        return number.value > 0 && number.value <= (chrono::year(year).is_leap() ? 366 : 365);
      }
      month_ = number.value;
    }
    if (text_.take(mark)) day_ = text_.take_number(2).value;
    return true;
  }

  /// Week 1 is the one that has the 4th of January.
  bool take_week() {
    const int week = text_.take_number(2).value;
    const int weekday = text_.take('-') ? text_.take_number(1).value : 1;
    day_ = 4;
    const chrono::weekday fourth{chrono::sys_days(chrono::year(year_) / 1 / 4)};
    later_days_ = 7 * (week - 1) + weekday - static_cast<int>(fourth.iso_encoding());
    return week >= 1 && week <= 53 && weekday >= 1 && weekday <= 7;
  }

  /// "5 January 2024", "05/Jan/2024", "05-Jan-24", and "01/02/2024" in either order.
  bool take_after_number(Number first) {
    text_.take_ordinal();
    const char mark = text_.take_one_of("-/.");
    text_.skip(" ");
    if (take_month_name()) {
      day_ = first.value;
      text_.skip(" -/,");
      return take_year();
    }
    const Number second = text_.take_number(2);
    if (mark == 0 || !text_.take(mark)) return false;
    text_.skip(" ");
    numbers_ = {first, second, text_.take_number(4)};
    // It is rare to put the month first before a dot, or a year of two digits before a slash.
    orders_ = mark == '.' ? day_first : mark == '/' ? day_first | month_first : any_order;
    return numbers_[2].digits == 2 || numbers_[2].digits == 4;
  }

  bool take_year() {
    const Number year = text_.take_number(4);
    year_ = year_of(year);
    return year.digits == 2 || year.digits == 4;
  }

  bool take_any_time() {
    DateText ahead = text_;
    if (ahead.take_one_of("Tt") == 0) {
      ahead.skip(" \t,:_");
      if (ahead.take_word("AT")) ahead.skip(" ");
      if (!ahead.has_clock()) return true;
    }
    text_ = ahead;
    return text_.take_time(time_);
  }

  DateText text_;
  int year_ = 0;  // A leap year, for the dates that have none.
  int month_ = 1;
  int day_ = 1;
  int later_days_ = 0;
  Instant time_;  // Since midnight in UTC.
  std::array<Number, 3> numbers_{};
  DateOrders orders_ = 0;  // Those that are usual for `numbers_`, if the date is only numbers.
};

/// strptime lacks %f, so the pattern is read in the parts around it.
DateReading read_by_pattern(std::string_view text, const std::string& pattern, bool all) {
  constexpr u64 longest = 256;
  skip_blanks(text);
  const std::string copy(text.substr(0, longest));
  std::tm time{};
  time.tm_mday = 1;
  time.tm_year = -1900;
  u32 nanoseconds = 0;
  const u64 fraction = pattern.find("%f");
  const char* rest =
      strptime_l(copy.c_str(), pattern.substr(0, fraction).c_str(), &time, c_locale());
  if (rest != nullptr && fraction != std::string::npos) {
    DateText digits(rest);
    nanoseconds = digits.take_fraction();
    rest = strptime_l(digits.rest().begin(), &pattern[fraction + 2], &time, c_locale());
  }
  const auto day = day_of(time.tm_year + 1900, time.tm_mon + 1, time.tm_mday);
  if (rest == nullptr || !day || !DateText(rest).ends_well(all)) return {};
  const int seconds = time.tm_hour * 3600 + time.tm_min * 60 + time.tm_sec;
  return {{*day * seconds_per_day + seconds - time.tm_gmtoff, nanoseconds}, any_order};
}

}  // namespace

DateFormat parse_date_format(const std::string& text) {
  if (text.empty()) return {};
  if (text == "dmy") return {day_first};
  if (text == "mdy") return {month_first};
  if (text == "ymd") return {year_first};
  if (text.find('%') == std::string::npos) {
    reject("`date_format`: " + quote(text) + " is not dmy, mdy, ymd or a pattern such as %d/%m/%Y");
  }
  return {.pattern = text};
}

DateReading read_date(std::string_view text, const DateFormat& format, bool all) {
  if (!format.pattern.empty()) return read_by_pattern(text, format.pattern, all);
  return DateParser(text).read(format.orders, all);
}

}  // namespace lexrow::keys
