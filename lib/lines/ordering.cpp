#include "lines/ordering.hpp"

#include <algorithm>
#include <random>

#include "json/paths.hpp"

namespace lexrow::lines {
namespace {

keys::Key parse_key(const LineKey& given, const LineOptions& options) {
  if (given.function) return {.modifiers = given.modifiers, .function = given.function};
  if (!given.fields.empty()) return keys::parse_key(given.fields);
  if (!options.jsonl) return {};
  const auto [path, modifiers] = keys::parse_named_key(given.column);
  keys::Key key = keys::key_of_column(0, modifiers);
  key.path = json::plain_path(path);
  return key;
}

keys::Syntax syntax_of(const LineOptions& options) {
  if (options.record_size > 0) return keys::Syntax::binary;
  if (options.jsonl) return keys::Syntax::json;
  return options.csv ? keys::Syntax::csv : keys::Syntax::fields;
}

bool matches_keys(const LineOptions& options, Task task) {
  return has_key_files(options) || task == Task::collect_keys;
}

u64 draw_seed() {
  std::random_device device;
  return u64{device()} << 32 | device();
}

}  // namespace

keys::Ordering parse_ordering(const LineOptions& options, Task task) {
  keys::Ordering ordering{.syntax = syntax_of(options),
                          .separator = options.separator,
                          // Each key of a table sees to its own direction.
                          .descending = options.descending && !is_table(options),
                          .counted = options.counted,
                          .tab_counts = options.tab_counts};
  for (const LineKey& key : options.keys) ordering.keys.push_back(parse_key(key, options));
  for (const ByteKey& key : options.key_bytes) {
    ordering.keys.push_back({.begin = {.bytes = key.offset},
                             .end = {{.bytes = key.offset + key.length}},
                             .is_little_endian = key.little_endian,
                             .is_signed = key.is_signed});
  }
  if (ordering.keys.empty()) {
    ordering.keys.emplace_back();
    if (options.jsonl) ordering.keys.back().path = "";
  }
  for (keys::Key& key : ordering.keys) {
    if (!options.csv || !options.counted) break;
    ++key.begin.fields;  // The column of counts has no number.
    if (key.end) ++key.end->fields;
  }
  if (!options.locale.empty() && options.locale != "C" && options.locale != "POSIX") {
    ordering.collation =
        std::make_shared<keys::Collation>(options.locale, matches_keys(options, task));
  }
  return ordering;
}

void settle_keys(const LineOptions& options, Task task, keys::Ordering& ordering) {
  const keys::DateFormat dates = keys::parse_date_format(options.date_format);
  bool is_random = options.shuffle;
  for (keys::Key& key : ordering.keys) {
    keys::settle_modifiers(key, options.modifiers);
    key.dates = dates;
    // Without the seed, a check can only ask for some order that keeps equal keys together.
    if (task == Task::check && !options.seed) std::erase(key.modifiers, 'R');
    is_random = is_random || key.has('R');
    // The blanks in front of a field are no part of a key that another file has to match.
    if (matches_keys(options, task) && ordering.syntax == keys::Syntax::fields &&
        !ordering.separator && key.begin.fields > 0 && key.begin.bytes == 0) {
      key.begin.skip_blanks = true;
    }
  }
  if (is_random) ordering.seed = options.seed ? *options.seed : draw_seed();
}

}  // namespace lexrow::lines
