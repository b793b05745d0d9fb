#include "lines/key_file.hpp"

#include <algorithm>
#include <utility>

#include "base/failure.hpp"
#include "json/text.hpp"
#include "lines/sources.hpp"
#include "lines/survey.hpp"

namespace lexrow::lines {
namespace {

/// The key that reads a whole line of a list as the main job's key reads its part of a line.
LineKey key_of_list(const keys::Ordering& ordering) {
  const keys::Key& key = ordering.keys.empty() ? keys::Key{} : ordering.keys.front();
  const bool is_csv = ordering.syntax == keys::Syntax::csv;
  const bool is_one_column =
      key.end ? key.end->fields + (key.end->bytes > 0 ? 1 : 0) == key.begin.fields + 1
              : key.has_any("DghMn");
  require(ordering.keys.size() <= 1 && ordering.syntax != keys::Syntax::binary &&
              (is_csv ? is_one_column : !key.function || ordering.syntax == keys::Syntax::fields),
          "`is_list` needs a single key: one column, one path or one part of a line");
  if (ordering.syntax == keys::Syntax::json) return {.column = ".:" + key.modifiers};
  return {.fields = '1' + key.modifiers + (is_csv ? ",1" : "")};
}

void append_csv_record(std::string_view key, std::string& text) {
  text += '"';
  for (const char byte : key) text.append(byte == '"' ? 2 : 1, byte);
  text += "\"\n";
}

/// A list cannot tell 7 from "7", so its key stands for both.
void append_json_values(std::string_view key, bool is_value, std::string& text) {
  text.append(json::string_of(key)) += '\n';
  if (!is_value && json::is_scalar(key)) text.append(key) += '\n';
}

/// Whether there are lines, and none reaches the field of a key.
bool lacks_key_field(std::string sample, char delimiter, const keys::Ordering& ordering) {
  if (ordering.keys.empty() || ordering.keys.front().begin.fields == 0) return false;
  const keys::Key key{.begin = {.fields = ordering.keys.front().begin.fields}};
  std::string_view lines = keys::with_slack(sample, sample);
  bool has_text = false;
  for (keys::Fields fields; !lines.empty();) {
    const std::string_view line = lines.substr(0, lines.find(delimiter));
    lines.remove_prefix(std::min(line.size() + 1, lines.size()));
    fields.split(line, ordering.separator, key.begin.fields);
    if (!fields.find(key).empty()) return false;
    has_text = has_text || !line.empty();
  }
  return has_text;
}

}  // namespace

void require_header(const Job& job, const Job& main, const std::string& name) {
  const std::vector<std::string>& names = job.key_encoder().ordering().csv.names;
  const std::vector<std::string>& known = main.key_encoder().ordering().csv.names;
  if (names.size() != 1 || has_named_key(main.options().keys) ||
      std::ranges::count(known, names.front()) > 0)
    return;
  fail_malformed(name, "its header, " + quote(names.front()) + ", names no column of the input");
}

LineOptions options_of(const KeyFile& file, const Job& main) {
  const LineOptions& given = main.options();
  const keys::Ordering& ordering = main.key_encoder().ordering();
  LineOptions options = given;
  options.unique = true;
  options.seed = ordering.seed;
  options.output = LineOutput::lines;
  options.top = LineOptions{}.top;
  options.min_count = LineOptions{}.min_count;
  options.max_count = LineOptions{}.max_count;
  options.input_order = options.shuffle = options.counted = options.tab_counts = false;
  options.buffer_size = divide_up(main.memory, given.only_in.size() + given.not_in.size());
  options.only_in.clear();
  options.not_in.clear();
  if (!file.is_list) return options;
  options.keys = {key_of_list(ordering)};
  options.modifiers.assign(given.descending ? 1 : 0, 'r');
  options.header = 0;
  options.comments.clear();
  if (options.csv) {
    options.separator = ordering.csv.dialect.separator;
    options.quotes = true;
  }
  return options;
}

runs::Input open(const KeyFile& file, const std::string& name, const Job& main) {
  require(file.source || main.setup.open, "only the calls of lexrow::io open a `path`");
  runs::Input input = file.source
                          ? input_of(file.source, file.path.empty() ? name : quote(file.path))
                          : main.setup.open(file.path);
  const LineOptions& options = main.options();
  const runs::Layout& layout = main.plan().format.layout;
  if (layout.record_size > 0 || (is_table(options) && !file.is_list)) return input;
  if (is_table(options)) {
    const keys::Ordering& ordering = main.key_encoder().ordering();
    const bool is_value = ordering.reads_value(ordering.keys.front());
    return rewritten(
        std::move(input), '\n', [&, is_value](std::string_view key, std::string& text) {
          if (key.empty()) return;
          options.csv ? append_csv_record(key, text) : append_json_values(key, is_value, text);
        });
  }

  input.peek(Sample::usual_bytes, main.pool);
  const u64 whole =
      input.source_ended ? input.peeked.size() : input.peeked.rfind(layout.delimiter) + 1;
  if (!file.is_list && lacks_key_field(input.peeked.substr(0, whole), layout.delimiter,
                                       main.key_encoder().ordering())) {
    fail_malformed(input.name, "its lines end before the key's field");
  }
  // The main job's keys have no CR at their end.
  if (layout.delimiter != '\n' || input.peeked.find("\r\n") == std::string::npos) return input;
  return rewritten(std::move(input), '\n',
                   [](std::string_view line, std::string& text) { text.append(line) += '\n'; });
}

}  // namespace lexrow::lines
