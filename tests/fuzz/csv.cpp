// CSV as `lexrow sort` reads it. The input is a separator and a key on one line, and then records.
// They split as a plain state machine splits them, and their codes order as their columns do.

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <lexrow/error.hpp>

#include "csv/split.hpp"
#include "harness.hpp"
#include "keys/encoder.hpp"
#include "runs/layout.hpp"

namespace lexrow::fuzz {
namespace {

using Columns = std::vector<std::string>;

struct Record {
  Columns columns{1};
  u64 begin = 0;
  u64 end = 0;
  bool has_stray = false;  ///< Text behind a closing quote.
};

/// The records that have a line end.
std::vector<Record> read_plainly(std::string_view text, char separator) {
  enum class State { start, plain, quoted, after_quote };
  State state = State::start;
  std::vector<Record> records;
  Record record;
  for (u64 at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    if (byte == '"' && state != State::plain) {
      if (state == State::after_quote) record.columns.back() += byte;
      state = state == State::quoted ? State::after_quote : State::quoted;
    } else if (state == State::quoted) {
      record.columns.back() += byte;
    } else if (byte == separator) {
      record.columns.emplace_back();
      state = State::start;
    } else if (byte == '\r' || byte == '\n') {
      if (text.substr(at).starts_with("\r\n")) ++at;
      record.end = at + 1;
      records.push_back(record);
      record = {.begin = at + 1};
      state = State::start;
    } else {
      record.has_stray = record.has_stray || state == State::after_quote;
      record.columns.back() += byte;
      state = State::plain;
    }
  }
  return records;
}

void check_ends(std::string_view text, char separator, const std::vector<Record>& records) {
  base::ThreadPool pool(1);
  runs::Region<u64> ends;
  require(
      runs::find_line_ends({.csv = {{separator}}}, {text, 0, 0, false}, text.size(), ends, pool));
  require(std::ranges::equal(std::span(ends.data(), ends.size()), records, {}, {}, &Record::end));

  // Wherever the text or its blocks are cut, a block ends where a record does.
  for (const u64 size : {text.size() / 2, text.size()}) {
    for (const auto block : csv::split(text.substr(0, size), {separator}, 5, true, pool)) {
      const u64 end = block.data() + block.size() - text.data();
      require(std::ranges::count(records, end, &Record::end) == 1);
    }
  }
}

/// Nothing if the record is refused.
std::optional<std::string> code_of(std::string_view line, const keys::Encoder& encoder) {
  const std::string held = std::string(line).append(keys::readable_slack, '"');
  base::TextBuffer code;
  keys::Encoder::Buffers buffers;
  try {
    encoder.encode({held.data(), line.size()}, code, buffers);
  } catch (const Error& error) {
    require(error.code() == ErrorCode::malformed_input);
    return std::nullopt;
  }
  return std::string(code.view());
}

/// The columns of a key that compares whole ones as they are, or nothing for any other key.
std::optional<Columns> whole_columns(const Record& record, const keys::Key& key) {
  const bool is_plain = key.modifiers.find_first_not_of('r') == std::string::npos &&
                        key.begin.bytes == 0 && (!key.end || key.end->bytes == 0);
  if (!is_plain) return std::nullopt;
  const u64 end = std::min<u64>(key.end ? key.end->fields : keys::farthest, record.columns.size());
  const auto first = record.columns.begin();
  Columns columns(first + std::min(key.begin.fields, end), first + end);
  while (!columns.empty() && columns.back().empty()) columns.pop_back();
  return columns;
}

}  // namespace

void check(std::string_view input) {
  const std::string_view options = take_until('\n', input);
  if (options.empty() || options.front() == '"' || options.front() == '\r') return;
  const runs::Layout layout{.csv = {{options.front()}}};
  const std::vector<Record> records = read_plainly(input, options.front());
  check_ends(input, options.front(), records);

  keys::Key key;
  try {
    key = keys::parse_key(options.substr(1));
    keys::settle_modifiers(key, "");
  } catch (const Error& error) {
    return require(error.code() == ErrorCode::invalid_argument);
  }
  const keys::Encoder encoder(
      {.keys = {key}, .syntax = keys::Syntax::csv, .csv = {{options.front()}}});
  const auto code = [&](const Record& record) {
    return code_of(layout.without_line_end(input.substr(record.begin, record.end - record.begin)),
                   encoder);
  };
  for (u64 i = 1; i < records.size(); ++i) {
    std::optional<std::string> first = code(records[i - 1]);
    std::optional<std::string> second = code(records[i]);
    if (!second && !key.has_any("Dghn")) require(records[i].has_stray);
    if (!first || !second) continue;
    if (records[i - 1].columns == records[i].columns) require(first == second);
    require(first == second || !(first->starts_with(*second) || second->starts_with(*first)));
    if (key.has('r')) first.swap(second);
    if (const std::optional<Columns> columns = whole_columns(records[i - 1], key)) {
      require((first <=> second) == (columns <=> whole_columns(records[i], key)));
    }
  }
}

}  // namespace lexrow::fuzz
