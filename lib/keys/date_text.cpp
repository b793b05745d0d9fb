#include "keys/date_text.hpp"

#include <span>
#include <tuple>
#include <utility>

namespace lexrow::keys {
namespace {

constexpr std::string_view months[] = {"JANUARY",   "FEBRUARY", "MARCH",    "APRIL",
                                       "MAY",       "JUNE",     "JULY",     "AUGUST",
                                       "SEPTEMBER", "OCTOBER",  "NOVEMBER", "DECEMBER"};
constexpr std::string_view weekdays[] = {"MONDAY", "TUESDAY",  "WEDNESDAY", "THURSDAY",
                                         "FRIDAY", "SATURDAY", "SUNDAY"};

/// Those of RFC 5322, and Europe's. Each has its hours east of UTC.
constexpr std::pair<std::string_view, int> zones[] = {
    {"Z", 0},    {"UTC", 0},  {"GMT", 0},  {"UT", 0},   {"EST", -5}, {"EDT", -4},
    {"CST", -6}, {"CDT", -5}, {"MST", -7}, {"MDT", -6}, {"PST", -8}, {"PDT", -7},
    {"WET", 0},  {"WEST", 1}, {"CET", 1},  {"CEST", 2}, {"EET", 2},  {"EEST", 3}};

/// Spreadsheets and ICU put it before AM and PM.
constexpr std::string_view narrow_space = "\xE2\x80\xAF";

bool is_spelled(std::string_view word, std::string_view capitals) {
  return std::ranges::equal(word, capitals, {}, to_upper);
}

/// The number, from 1, of the name that the word spells at least three letters of, or else 0.
int number_among(std::span<const std::string_view> names, std::string_view word) {
  for (u64 i = 0; i < names.size() && word.size() >= 3; ++i) {
    if (is_spelled(word, names[i].substr(0, word.size()))) return static_cast<int>(i + 1);
  }
  return 0;
}

}  // namespace

std::string_view DateText::next_word() const {
  std::string_view text = rest_;
  return take_while(text, is_letter);
}

bool DateText::take_word(std::string_view capitals) {
  if (!is_spelled(next_word(), capitals)) return false;
  rest_.remove_prefix(capitals.size());
  return true;
}

void DateText::take_ordinal() {
  std::ignore = take_word("ST") || take_word("ND") || take_word("RD") || take_word("TH");
}

void DateText::take_weekday() {
  if (number_among(weekdays, next_word()) == 0) return;
  rest_.remove_prefix(next_word().size());
  skip(" .,");
}

int DateText::take_month() {
  const int month = number_among(months, next_word());
  if (month == 0) return 0;
  rest_.remove_prefix(next_word().size());
  take('.');
  return month;
}

u32 DateText::take_fraction() {
  constexpr int most_digits = 9;
  Number fraction = take_number(most_digits);
  for (; fraction.digits < most_digits; ++fraction.digits) fraction.value *= 10;
  take_digits(rest_);
  return fraction.value;
}

bool DateText::take_time(Instant& time) {
  auto [hour, digits] = take_number(2);
  const auto take_part = [&] {
    const Number part = take(':') || has_digit() ? take_number(2) : Number{0, 2};
    return part.digits == 2 ? part.value : 99;
  };
  const int minute = take_part();
  const bool has_seconds = rest_.starts_with(':') || has_digit();
  const int second = take_part();
  if (has_seconds && rest_.size() > 1 && is_digit(rest_[1]) && take_one_of(".,") != 0) {
    time.nanoseconds = take_fraction();
  }
  const bool is_end_of_day = hour == 24 && minute == 0 && second == 0;
  if (digits == 0 || !take_half_of_day(hour) || (hour > 23 && !is_end_of_day)) return false;
  if (second == 60) time.nanoseconds += 1'000'000'000;
  time.seconds = hour * 3600 + minute * 60 + std::min(second, 59) - take_zone();
  return minute < 60 && second <= 60;
}

bool DateText::take_half_of_day(int& hour) {
  DateText ahead = *this;
  ahead.skip(" ");
  ahead.skip(narrow_space);
  const char half = to_upper(ahead.take_one_of("AaPp"));
  const bool has_dots = ahead.take('.');
  if (half == 0 || !ahead.take_word("M")) return true;
  if (has_dots) ahead.take('.');
  *this = ahead;
  const bool is_valid = hour >= 1 && hour <= 12;
  hour = hour % 12 + (half == 'P' ? 12 : 0);
  return is_valid;
}

/// In seconds east of UTC. Of "GMT+0100" and "+0100 CET", the offset counts.
int DateText::take_zone() {
  DateText ahead = *this;
  ahead.skip(" ");
  const std::string_view word = ahead.next_word();
  for (const auto& [name, hours] : zones) {
    if (!is_spelled(word, name)) continue;
    rest_ = ahead.rest_.substr(name.size());
    return hours == 0 ? take_offset() : hours * 3600;
  }
  const u64 before = rest_.size();
  const int offset = take_offset();
  ahead = *this;
  if (rest_.size() < before && ahead.take(' ') && !ahead.next_word().empty()) {
    rest_ = ahead.rest_.substr(ahead.next_word().size());
  }
  return offset;
}

/// "+01:00" or "-0700", or right behind the time, "+01".
int DateText::take_offset() {
  DateText ahead = *this;
  const bool stands_apart = ahead.take(' ');
  const char sign = ahead.take_one_of("+-");
  const Number hours = ahead.take_number(2);
  const bool has_colon = ahead.take(':');
  const Number minutes = ahead.take_number(2);
  const bool is_whole = minutes.digits == 2 || (minutes.digits == 0 && !stands_apart && !has_colon);
  if (sign == 0 || hours.digits == 0 || !is_whole || hours.value > 23 || minutes.value > 59)
    return 0;
  *this = ahead;
  return (sign == '-' ? -60 : 60) * (hours.value * 60 + minutes.value);
}

// A zone's name may follow its offset, as in "+01:00[Europe/Paris]" and "+0100 (CET)".
bool DateText::ends_well(bool all) {
  if (!all) return rest_.empty() || (!has_digit() && next_word().empty());
  skip(" \t]");
  return rest_.empty() || (rest_.starts_with('[') && rest_.ends_with(']')) ||
         (rest_.starts_with('(') && rest_.ends_with(')'));
}

}  // namespace lexrow::keys
