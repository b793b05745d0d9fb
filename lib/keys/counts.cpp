// Lines with counts: "      2 line", a first column of CSV, or a first member of JSON.

#include <algorithm>
#include <charconv>

#include "base/failure.hpp"
#include "csv/reader.hpp"
#include "keys/encoder.hpp"

namespace lexrow::keys {
namespace {

constexpr u64 longest_number = 20;

void append_number(u64 number, base::TextBuffer& text) {
  char* const out = text.room(longest_number);
  text.commit(std::to_chars(out, out + longest_number, number).ptr);
}

}  // namespace

std::string_view Encoder::without_count(std::string_view line) {
  skip_blanks(line);
  take_while(line, [](char byte) { return !is_blank(byte); });
  return line.substr(line.empty() ? 0 : 1);
}

void Encoder::read_count(std::string_view line, Buffers& buffers) const {
  std::string_view text = line.substr(0, buffers.line.data() - line.data());
  if (ordering_.syntax == Syntax::csv) {
    text = csv::text_of(buffers.fields.range(0, 0), ordering_.csv.dialect, buffers.text);
  } else if (ordering_.syntax == Syntax::json) {
    text = buffers.json.value(members_.back().node);
  }
  text = csv::trim_blanks(text);
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), buffers.count);
  if (error != std::errc{} || stop != text.end() || buffers.count == 0) {
    fail_malformed("its count", quote(text) + " is not a whole number from 1 to 2^64 - 1");
  }
}

/// It gives way to a key of that name.
std::string Encoder::name_of_count() const {
  const std::vector<std::string>& names = ordering_.csv.names;
  const auto is_taken = [&](const std::string& name) {
    const u64 column = std::find(names.rbegin(), names.rend(), name).base() - names.begin();
    return std::ranges::any_of(ordering_.keys, [&](const Key& key) {
      return key.path == name ||
             (column > key.begin.fields && (!key.end || column <= key.end->fields));
    });
  };
  std::string name = "count";
  while (is_taken(name)) name += '_';
  return name;
}

// Without a tab it is as uniq -c prints it: at least 7 columns wide, and then a space.
void Encoder::append_count(u64 count, base::TextBuffer& text) const {
  char* out = text.room(longest_number + 1);
  for (u64 bound = ordering_.tab_counts ? 0 : 1'000'000; bound > count; bound /= 10) *out++ = ' ';
  out = std::to_chars(out, out + longest_number, count).ptr;
  *out++ = ordering_.tab_counts ? '\t' : ' ';
  text.commit(out);
}

void Encoder::append_columns(base::TextBuffer& text, const Fields& fields) const {
  const CsvRules& rules = ordering_.csv;
  for (const Key& key : ordering_.keys) {
    const u64 width = rules.has_header ? rules.columns : std::max(rules.columns, fields.count());
    const u64 end = key.end ? std::min(last_column(key, fields) + 1, width) : width;
    for (u64 column = key.begin.fields; column < std::max(end, key.begin.fields + 1); ++column) {
      const std::string_view field = fields.range(column, column);
      text.append(rules.dialect.separator);
      text.append(rules.dialect.padded ? csv::trim_blanks(field) : field);
    }
  }
}

std::string Encoder::header_of_counts(std::string_view header) const {
  std::string held(header);
  Fields fields;
  fields.split_record(with_slack(held, held), ordering_.csv.dialect, farthest);
  base::TextBuffer text;
  text.append(name_of_count());
  append_columns(text, fields);
  return std::string(text.view());
}

void Encoder::append_counted_keys(u64 count, std::string_view line, base::TextBuffer& text,
                                  Buffers& buffers) const {
  split(line, buffers);
  if (ordering_.syntax == Syntax::csv) {
    append_number(count, text);
    return append_columns(text, buffers.fields);
  }
  if (ordering_.syntax == Syntax::json) {
    text.append(members_.back().label);
    append_number(count, text);
    for (u64 i = 0; i < ordering_.keys.size(); ++i) {
      const std::string_view value = buffers.json.value(members_[i].node);
      text.append(members_[i].label);
      text.append(value.empty() ? "null" : value);
    }
    return text.append('}');
  }
  append_count(count, text);
  if (ordering_.keys.empty()) text.append(buffers.line);
  for (u64 i = 0; i < ordering_.keys.size(); ++i) {
    const std::string_view spelling = text_of(i, buffers);
    const bool has_gap = !ordering_.separator && !spelling.empty() && is_blank(spelling.front());
    if (i > 0 && !has_gap) text.append(ordering_.separator.value_or(' '));
    text.append(spelling);
  }
}

}  // namespace lexrow::keys
