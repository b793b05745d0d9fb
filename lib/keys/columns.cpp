// The keys of CSV records, and the checks that every record passes.

#include <algorithm>

#include "base/failure.hpp"
#include "csv/number.hpp"
#include "csv/reader.hpp"
#include "keys/encoder.hpp"

namespace lexrow::keys {
namespace {

constexpr const char* quotes_advice = "; if quotes mean nothing in this file, use `quotes = false`";

/// The part of a column's text that lies within the key.
std::string_view clip(std::string_view text, const Key& key, bool is_first, bool is_last) {
  const auto offset = [&](const KeyEnd& end, u64 bytes) {
    std::string_view rest = text;
    if (end.skip_blanks) skip_blanks(rest);
    return text.size() - rest.size() + std::min<u64>(bytes, rest.size());
  };
  const u64 begin = offset(key.begin, is_first ? key.begin.bytes : 0);
  const bool ends_here = is_last && key.end && key.end->bytes > 0;
  const u64 end = ends_here ? offset(*key.end, key.end->bytes) : text.size();
  return {text.data() + begin, std::max(begin, end) - begin};
}

/// Whether a record has line ends, and enough separators within its quotes for a second record.
/// Where commas separate, quotes are taken at their word.
bool hides_a_record(std::string_view record, const CsvRules& rules) {
  const char separator = rules.dialect.separator;
  return (separator == '\t' || separator == '|') && rules.columns > 1 &&
         record.find('\n') != std::string_view::npos &&
         static_cast<u64>(std::ranges::count(record, separator)) >= 2 * (rules.columns - 1);
}

}  // namespace

void Encoder::split_record(Buffers& buffers) const {
  const CsvRules& rules = ordering_.csv;
  const bool is_clean = buffers.fields.split_record(buffers.line, rules.dialect, most_fields_);
  const u64 count = buffers.fields.count();
  if (rules.quotes_are_guessed && rules.dialect.quotes && hides_a_record(buffers.line, rules)) {
    fail_malformed("in quotes", std::string("it has lines that look like records") + quotes_advice +
                                    ", and otherwise `quotes = true`");
  }
  if (rules.quotes_are_guessed && !rules.dialect.quotes && count != rules.columns) {
    fail_in_column(std::min(count, rules.columns),
                   "the record has " + std::to_string(count) + " columns, not " +
                       std::to_string(rules.columns) +
                       ", if quotes mean nothing, as they seemed to at the start of the file; say "
                       "which with `quotes = true` or `quotes = false`");
  }
  if (!is_clean || (rules.has_header && count > rules.columns) || rules.mark_is_guessed) {
    check_columns(buffers);
  }
}

void Encoder::check_columns(Buffers& buffers) const {
  const CsvRules& rules = ordering_.csv;
  Fields& fields = buffers.fields;
  fields.split_record(buffers.line, rules.dialect, farthest);
  for (u64 column = 0; column < fields.count(); ++column) {
    const std::string_view field = fields.range(column, column);
    const std::string_view bare = rules.dialect.padded ? csv::trim_blanks(field) : field;
    if (rules.dialect.quotes && csv::has_text_after_quote(bare)) {
      fail_in_column(column, "text follows the closing quote in " + quote(bare) +
                                 "; a quote within quotes has to be doubled" + quotes_advice);
    }
    const std::string_view text =
        csv::trim_blanks(csv::text_of(field, rules.dialect, buffers.text));
    if (rules.has_header && column >= rules.columns && !text.empty()) {
      fail_in_column(column, "the record has more columns than the header, which has " +
                                 std::to_string(rules.columns) +
                                 "; `separator` names another separator, and `header` counts the "
                                 "lines of a title and a header");
    }
    const char other = ordering_.decimal_mark == '.' ? ',' : '.';
    if (rules.mark_is_guessed && text.find(other) != std::string_view::npos &&
        csv::shown_decimal_mark(text) == other) {
      fail_in_column(column, quote(text) + " has another decimal mark than the separator suggests" +
                                 "; name the mark with `decimal_mark`");
    }
  }
}

u64 Encoder::last_column(const Key& key, const Fields& fields) {
  return key.end ? key.end->fields - (key.end->bytes == 0 ? 1 : 0) : fields.count() - 1;
}

std::string_view Encoder::text_of_column(const Key& key, u64 column, Buffers& buffers) const {
  std::string_view text = buffers.fields.range(column, column);
  if (text.starts_with('"') || ordering_.csv.dialect.padded) {
    text = with_slack(csv::text_of(text, ordering_.csv.dialect, buffers.text), buffers.text);
  }
  return clip(text, key, column == key.begin.fields, column == last_column(key, buffers.fields));
}

// Records may leave off empty last columns. So in a key of several columns, a 1 announces each up
// to the last that has text, and a 0 follows.
bool Encoder::encode_columns(const Step& step, base::TextBuffer& code, Buffers& buffers) const {
  const auto text = [&](u64 column) { return text_of_column(step.key, column, buffers); };
  const u64 first = step.key.begin.fields;
  if (step.is_whole_column) {
    const std::string_view field = buffers.fields.range(first, first);
    if (!field.starts_with('"')) return encode_text(step, field, code, buffers);
  }
  const u64 last = last_column(step.key, buffers.fields);
  if (!step.is_text || (step.key.end && last == first)) {
    return encode_text(step, text(first), code, buffers);
  }
  u64 end = std::min(last + 1, buffers.fields.count());
  while (end > first && text(end - 1).empty()) --end;
  for (u64 column = first; column < end; ++column) {
    code.append(1);
    encode_text(step, text(column), code, buffers);
  }
  code.append(0);
  return true;
}

void Encoder::fail_in_column(u64 column, const std::string& problem) const {
  const std::vector<std::string>& names = ordering_.csv.names;
  const std::string name = column < names.size() ? " (" + quote(names[column]) + ')' : "";
  fail_malformed("column " + std::to_string(column + 1) + name, problem);
}

}  // namespace lexrow::keys
