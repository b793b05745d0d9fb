#include "lines/survey.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "base/failure.hpp"
#include "csv/guess.hpp"
#include "csv/number.hpp"
#include "csv/reader.hpp"
#include "csv/split.hpp"
#include "csv/unit.hpp"
#include "keys/encoder.hpp"

namespace lexrow::lines {
namespace {

constexpr u64 fewest_lines = 3;

bool is_blank(const csv::Reader& reader) {
  return reader.fields().size() == 1 && csv::trim_blanks(reader.fields().front()).empty();
}

/// Whether most records have a blank after each separator.
bool is_padded(std::string_view sample, char separator) {
  u64 padded = 0;
  u64 others = 0;
  for (csv::Reader reader(sample, {separator, /*padded=*/true}); reader.next();) {
    u64 filled = 0;
    u64 after_blank = 0;
    for (const std::string_view field : reader.fields().subspan(1)) {
      filled += !field.empty();
      after_blank += !field.empty() && sample[field.data() - sample.data() - 1] == ' ';
    }
    if (filled > 0) ++(after_blank == filled ? padded : others);
  }
  return padded > others;
}

/// Whether quotes break the rules of CSV, while without them all lines have the same columns.
bool has_plain_quotes(Sample sample, csv::Dialect dialect) {
  bool is_broken = false;
  for (csv::Reader reader(sample.text, dialect); !is_broken && reader.next();) {
    is_broken = std::ranges::any_of(reader.fields(), csv::has_text_after_quote) ||
                (reader.unclosed() && (sample.is_all || csv::count_line_ends(reader.record()) > 2));
  }
  dialect.quotes = false;
  u64 columns = 1;  // Titles have one.
  for (csv::Reader reader(sample.text, dialect); is_broken && reader.next();) {
    if (columns == 1) columns = reader.fields().size();
    if (reader.fields().size() != columns && !is_blank(reader)) return false;
  }
  return is_broken;
}

/// What the values of the keys have shown so far.
class ValueSurvey {
 public:
  explicit ValueSurvey(keys::Ordering& ordering)
      : ordering_(ordering), encoder_(ordering), is_open_(ordering.keys.size()) {}

  void add(std::string_view line) {
    held_.assign(line).append(keys::readable_slack, '\n');
    try {
      encoder_.split({held_.data(), line.size()}, buffers_);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::malformed_input) throw;
      return;  // It will be reported in its turn, with its number.
    }
    for (u64 i = 0; i < ordering_.keys.size(); ++i) {
      if (!ordering_.reads_value(ordering_.keys[i])) continue;
      const std::string_view text = csv::trim_blanks(encoder_.text_of(i, buffers_));
      ordering_.keys[i].has('D') ? add_date(i, text) : add_number(i, text);
    }
  }

  [[nodiscard]] const csv::DecimalMarkFinder& marks() const { return marks_; }

  [[nodiscard]] bool leaves_dates_open() const { return std::ranges::count(is_open_, 1) > 0; }

 private:
  void add_date(u64 key, std::string_view text) {
    keys::DateFormat& format = ordering_.keys[key].dates;
    const keys::DateReading date = keys::read_date(text, format, /*all=*/false);
    if (date.orders != 0) format.orders &= date.orders;
    is_open_[key] =
        !std::has_single_bit(format.orders) && (is_open_[key] != 0 || date.is_ambiguous);
  }

  void add_number(u64 index, std::string_view text) {
    keys::Key& key = ordering_.keys[index];
    if (key.has('h')) return marks_.add(keys::number_of_size(text));
    const std::string_view unit = csv::unit_of(text);
    if (key.unit.empty()) key.unit = unit;
    marks_.add(unit.empty() ? text : csv::without_unit(text, unit, buffers_.number));
  }

  keys::Ordering& ordering_;
  const keys::Encoder encoder_;
  keys::Encoder::Buffers buffers_;
  std::string held_;
  std::vector<u8> is_open_;  // For each key: a date reads in two of the ways that are left.
  csv::DecimalMarkFinder marks_;
};

/// The keys' own numbers decide, then those of all columns, and only then the separator.
void settle_decimal_mark(const csv::DecimalMarkFinder& of_keys, std::string_view records,
                         keys::Ordering& ordering) {
  ordering.decimal_mark = of_keys.shown();
  if (ordering.decimal_mark != 0) return;
  const csv::Dialect dialect = ordering.csv.dialect;
  csv::DecimalMarkFinder of_all;
  std::string buffer;
  for (csv::Reader reader(records, dialect); reader.next();) {
    for (const std::string_view field : reader.fields()) {
      of_all.add(csv::trim_blanks(csv::text_of(field, dialect, buffer)));
    }
  }
  if (!of_keys.doubts('.') && !of_keys.doubts(',')) {
    if (dialect.separator == ',' && of_all.shown() != ',') ordering.decimal_mark = '.';
  } else if (of_all.shown() == 0) {
    ordering.decimal_mark = csv::usual_decimal_mark(dialect.separator);
    ordering.csv.mark_is_guessed = ordering.decimal_mark != 0;
  } else if (!of_all.shows_both()) {
    ordering.decimal_mark = of_all.shown();
  }
}

}  // namespace

std::optional<Sample> Sample::of(std::string_view text, u64 bytes, char delimiter, bool at_end) {
  const auto end_of_line = [&](u64 from) {
    if (delimiter == '\n') return csv::end_of_line(text, from);
    return std::min(text.find(delimiter, from), text.size() - 1) + 1;
  };
  u64 end = end_of_line(bytes);
  if (end < text.size()) {
    u64 first_lines = 0;
    for (u64 i = 0; i < fewest_lines; ++i) first_lines = end_of_line(first_lines);
    end = std::max(end, first_lines);
  }
  if (end == text.size() && !at_end) return std::nullopt;
  return Sample{text.substr(0, end), end == text.size()};
}

csv::Dialect find_dialect(Sample sample, std::optional<char> separator,
                          std::optional<bool> quotes) {
  const auto read = [&](char candidate, csv::SeparatorFit& fit) {
    csv::Reader reader(sample.text, {candidate, /*padded=*/true, quotes.value_or(true)});
    while (reader.next() && fit.add(reader.fields())) continue;
  };
  csv::Dialect dialect{separator ? *separator : csv::find_separator(sample.text, read)};
  dialect.padded = dialect.separator != ' ' && is_padded(sample.text, dialect.separator);
  const bool may_be_plain = dialect.separator == '\t' || dialect.separator == '|';
  dialect.quotes = quotes ? *quotes : !may_be_plain || !has_plain_quotes(sample, dialect);
  return dialect;
}

void settle_width(std::string_view records, bool header_is_given, const std::string& file,
                  keys::Ordering& ordering) {
  keys::CsvRules& rules = ordering.csv;
  u64 narrowest = keys::farthest;
  u64 widest = 0;
  bool fills_more = false;
  for (csv::Reader reader(records, rules.dialect); reader.next();) {
    if (reader.unclosed() || is_blank(reader)) continue;
    const u64 columns = reader.fields().size();
    narrowest = std::min(narrowest, columns);
    widest = std::max(widest, columns);
    fills_more = fills_more || (columns > rules.columns && !reader.fields().back().empty());
  }
  const bool all_have_more = narrowest == widest && widest > rules.columns;
  if (!rules.has_header || (all_have_more && (header_is_given || !fills_more))) {
    rules.columns = widest;
  } else if (all_have_more && widest == rules.columns + 1) {
    // R leaves out the name of its row labels.
    fail_malformed(
        file,
        "its records have one column more than its header, so the names may be shifted; "
        "if they are, use `header = 1` and choose the columns with `fields`; if only the "
        "last one has no name, use `header = 1`");
  }
  for (const keys::Key& key : ordering.keys) {
    if (widest == 0 || key.begin.fields < std::max(rules.columns, widest)) continue;
    fail_malformed(file, "a key starts in column " + std::to_string(key.begin.fields + 1) +
                             ", but the records end with column " + std::to_string(rules.columns) +
                             "; `separator` names another separator");
  }
}

bool settle_values(std::string_view lines, const runs::Layout& layout,
                   std::optional<char> decimal_mark, keys::Ordering& ordering) {
  ordering.decimal_mark = decimal_mark.value_or('.');
  const auto is_value = [&](const keys::Key& key) { return ordering.reads_value(key); };
  if (layout.record_size > 0 || std::ranges::none_of(ordering.keys, is_value)) return true;
  ValueSurvey survey(ordering);
  if (layout.csv) {
    for (csv::Reader reader(lines, *layout.csv); reader.next(0);) {
      survey.add(reader.record().substr(0, reader.record().find_last_not_of("\r\n") + 1));
    }
    if (!decimal_mark) settle_decimal_mark(survey.marks(), lines, ordering);
  } else {
    for (u64 begin = 0, end = 0; begin < lines.size(); begin = end + 1) {
      end = std::min(lines.find(layout.delimiter, begin), lines.size());
      survey.add(lines.substr(begin, end - begin));
    }
  }
  return !survey.leaves_dates_open();
}

}  // namespace lexrow::lines
