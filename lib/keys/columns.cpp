// The keys of CSV records: columns without their quotes, and numbers as tables spell them.

#include <algorithm>

#include "base/failure.hpp"
#include "csv/number.hpp"
#include "csv/reader.hpp"
#include "keys/encoder.hpp"

namespace lexrow::keys {
namespace {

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

}  // namespace

std::pair<u64, u64> Encoder::columns_of(const Key& key, const Fields& fields) const {
  const u64 first = key.begin.fields;
  const u64 last = key.end ? key.end->fields - (key.end->bytes == 0 ? 1 : 0) : fields.count() - 1;
  if (std::max(first, last) >= fields.count()) {
    fail(std::max(first, fields.count()),
         "the record ends after column " + std::to_string(fields.count()));
  }
  return {first, last};
}

// Records may differ in their number of columns, so in a key that runs to the end of the record,
// a 1 announces each column and a 0 follows the last.
void Encoder::encode_columns(const Step& step, base::TextBuffer& code, Workspace& workspace) const {
  const auto [first, last] = columns_of(step.key, workspace.fields);
  const bool is_open = step.is_text && !step.key.end;
  for (u64 column = first; column <= last; ++column) {
    std::string_view text = workspace.fields.range(column, column);
    if (text.starts_with('"')) {
      workspace.unquoted.reserve(text.size() + readable_slack);
      text = csv::unquote(text, workspace.unquoted);
    }
    text = clip(text, step.key, column == first, column == last);
    if (step.is_table_number) return encode_number(step, text, code, workspace);
    if (is_open) code.append(1);
    encode_key(step, text, code, workspace);
    if (!step.is_text) return;
  }
  if (is_open) code.append(0);
}

void Encoder::encode_number(const Step& step, std::string_view text, base::TextBuffer& code,
                            Workspace& workspace) const {
  const u64 column = step.key.begin.fields;
  text = csv::trim_blanks(text);
  char mark = ordering_.decimal_mark;
  if (mark == 0) {
    if (csv::doubtful_mark(text) != 0) {
      fail(column, quote(text) + " has a mark that may group thousands; name the decimal mark " +
                       "with --decimal . or --decimal ,");
    }
    mark = text.find(',') != std::string_view::npos && csv::shown_decimal_mark(text) == ',' ? ','
                                                                                            : '.';
  }
  const u64 key = csv::number_key(text, mark);
  if (key == csv::not_a_number) {
    const char shown = csv::shown_decimal_mark(text);
    fail(column, quote(text) + " is not a number" +
                     (shown == 0 ? "" : std::string(", except with --decimal ") + shown));
  }
  // A missing value stays last when the order is reversed.
  const bool negated = step.inverted && key != csv::missing_key;
  code.commit(store_big_endian(negated ? -key : key, code.room(sizeof key)));
  if (!csv::has_tail(key)) return;
  std::string& tail = workspace.copy;
  tail.clear();
  csv::append_tail(text, mark, tail);
  if (negated) invert(tail.data(), tail.data() + tail.size());
  code.append(tail);
}

void Encoder::fail(u64 column, const std::string& problem) const {
  const std::vector<std::string>& names = ordering_.column_names;
  const std::string name = column < names.size() ? " (" + quote(names[column]) + ')' : "";
  fail_malformed("column " + std::to_string(column + 1) + name, problem);
}

}  // namespace lexrow::keys
