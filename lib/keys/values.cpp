// Keys that are values of a table: numbers, sizes and dates. Any other text is an error.

#include "base/failure.hpp"
#include "csv/number.hpp"
#include "csv/reader.hpp"
#include "csv/unit.hpp"
#include "keys/encoder.hpp"

namespace lexrow::keys {
namespace {

bool is_missing(std::string_view text) { return csv::number_key(text, '.') == csv::missing_key; }

/// Takes a unit such as "K", " MB" or "GiB" off a size, and returns its power: 1 for K.
int take_power(std::string_view& text) {
  const std::string_view number = number_of_size(text);
  const std::string_view unit = csv::trim_blanks(text.substr(number.size()));
  text = number;
  return unit.empty() ? 0 : static_cast<int>(size_units.find(to_upper(unit.front())) + 1);
}

}  // namespace

std::string_view number_of_size(std::string_view text) {
  std::string_view number = text;
  if (number.ends_with('B')) number.remove_suffix(1);
  const u64 unit = number.ends_with('i') ? 2 : 1;
  if (number.size() > unit &&
      size_units.find(to_upper(*(number.end() - unit))) < size_units.size()) {
    number.remove_suffix(unit);
  }
  number = csv::trim_blanks(number);
  return !number.empty() && is_digit(number.back()) ? number : text;
}

// A size's unit decides before its digits do, as in GNU sort.
bool Encoder::encode_value(const Step& step, std::string_view text, base::TextBuffer& code,
                           Buffers& buffers) const {
  text = csv::trim_blanks(text);
  if (step.reading == 'D') return encode_date(step, text, code);
  if (step.reading == 'h') {
    if (is_missing(text)) return false;
    const int power = take_power(text);
    const bool is_zero = text.find_first_of("123456789") == std::string_view::npos;
    code.append(static_cast<char>(0x80 + (is_zero ? 0 : text.starts_with('-') ? -power : power)));
  } else if (const std::string& unit = step.key.unit; !unit.empty()) {
    if (csv::unit_of(text) == unit) {
      text = csv::without_unit(text, unit, buffers.number);
    } else if (unit == "%" && text.find_first_of("123456789") != std::string_view::npos) {
      fail(step.index, quote(text) + " lacks the % that the numbers above it have");
    }
  }
  return encode_number(step, text, ordering_.decimal_mark, code, buffers);
}

bool Encoder::encode_number(const Step& step, std::string_view text, char mark,
                            base::TextBuffer& code, Buffers& buffers) const {
  if (mark == 0) {
    if (csv::doubtful_mark(text) != 0) {
      fail(step.index, quote(text) + " has a mark that may group thousands; name the decimal " +
                           "mark with `decimal_mark = .` or `decimal_mark = ,`");
    }
    const bool has_comma = text.find(',') != std::string_view::npos;
    mark = has_comma && csv::shown_decimal_mark(text) == ',' ? ',' : '.';
  }
  const u64 key = csv::number_key(text, mark);
  if (key == csv::missing_key) return false;
  if (key == csv::not_a_number) {
    std::string problem = quote(text) + " is not a number";
    if (const char shown = csv::shown_decimal_mark(text)) {
      problem.append(", except with `decimal_mark = ").append({shown, '`'});
    } else if (!csv::unit_of(text).empty()) {
      problem += " with the same sign of a currency, or of percent, as the first ones";
    }
    fail(step.index, problem);
  }
  code.commit(store_big_endian(key, code.room(sizeof key)));
  if (csv::has_tail(key)) {
    buffers.tail.clear();
    csv::append_tail(text, mark, buffers.tail);
    code.append(buffers.tail);
  }
  return true;
}

bool Encoder::encode_date(const Step& step, std::string_view text, base::TextBuffer& code) const {
  const DateFormat& format = step.key.dates;
  const bool is_all = ordering_.syntax != Syntax::fields;
  const DateReading date = read_date(text, format, is_all);
  if (date.is_ambiguous) {
    fail(step.index, quote(text) + " leaves open which number is the day; say so with " +
                         "`date_format = dmy`, `date_format = mdy` or `date_format = ymd`");
  }
  if (date.orders == 0) {
    if (is_missing(text) || text == "NaT" || text == "\r") return false;
    const bool has_other_order = format.pattern.empty() && read_date(text, {}, is_all).orders != 0;
    fail(step.index, quote(text) + " is not a date" +
                         (has_other_order ? " with day and month in the order of the others"
                                          : " in a known form; `date_format` takes a pattern"));
  }
  // Five bytes hold the seconds of 17,000 years on each side of 1970.
  const u64 seconds = (date.instant.seconds + (std::int64_t{1} << 39)) << 24;
  char* const out = code.room(2 * sizeof(u64));
  store_big_endian(seconds, out);
  code.commit(store_big_endian(u64{date.instant.nanoseconds} << 32, out + 5) - 4);
  return true;
}

}  // namespace lexrow::keys
