#include "lines/conflicts.hpp"

#include <algorithm>
#include <initializer_list>
#include <string>

#include "base/failure.hpp"
#include "keys/key.hpp"

namespace lexrow::lines {
namespace {

/// An option as messages name it, and whether it is set.
struct Option {
  std::string name;
  bool is_set;
};

void refuse(const Option& option, std::initializer_list<Option> others) {
  for (const Option& other : others) {
    if (!option.is_set || !other.is_set) continue;
    reject("options `" + option.name + "` and `" + other.name + "` are incompatible");
  }
}

void demand(const Option& option, std::initializer_list<Option> choices) {
  if (!option.is_set || std::ranges::any_of(choices, &Option::is_set)) return;
  std::string message = '`' + option.name + "` needs ";
  for (const Option& choice : choices) {
    if (&choice != choices.begin()) message += &choice + 1 == choices.end() ? " or " : ", ";
    message.append("`").append(choice.name) += '`';
  }
  reject(message);
}

void check_combinations(const LineOptions& options, Task task) {
  const auto any_key = [&](auto test) { return std::ranges::any_of(options.keys, test); };
  const Option merge{"merge_lines", task == Task::merge};
  const Option check{"find_disorder", task == Task::check};
  const Option fields{"fields", any_key([](auto& key) { return !key.fields.empty(); })};
  const Option column{"column", has_named_key(options.keys)};
  const Option function{"function", any_key([](auto& key) { return bool(key.function); })};
  const Option key_bytes{"key_bytes", !options.key_bytes.empty()};
  const std::size_t letter =
      std::min(options.modifiers.find_first_not_of('r'), options.modifiers.size());
  const Option modifiers{"modifiers = " + options.modifiers.substr(letter, 1),
                         letter < options.modifiers.size()};
  const Option descending{"descending", options.descending};
  const Option separator{"separator", options.separator.has_value()};
  const Option unique{"unique", options.unique};
  const Option input_order{"input_order", options.input_order};
  const Option shuffle{"shuffle", options.shuffle};
  const Option order{"output = order", options.output == LineOutput::order};
  const Option counts{"output = counts", options.output == LineOutput::counts};
  const Option frequencies{"output = frequencies", options.output == LineOutput::frequencies};
  const Option top{"top", options.top != LineOptions{}.top};
  const Option zero{"zero_terminated", options.zero_terminated};
  const Option csv{"csv", options.csv};
  const Option jsonl{"jsonl", options.jsonl};
  const Option records{"record_size", options.record_size > 0};
  const Option only_in{"only_in", !options.only_in.empty()};
  const Option not_in{"not_in", !options.not_in.empty()};
  const Option range{options.min_count > 0 ? "min_count" : "max_count", has_count_range(options)};
  const Option counted{"counted", options.counted};
  const Option tab_counts{"tab_counts", options.tab_counts};
  const Option locale{"locale", !options.locale.empty()};

  refuse(order, {merge});
  refuse(frequencies, {unique});
  refuse(check, {order, counts, frequencies, top, input_order, shuffle, only_in, not_in, range});
  refuse(input_order, {merge, descending, counts, frequencies, shuffle});
  refuse(shuffle, {merge, descending, counts, frequencies});
  demand(input_order, {unique, only_in, not_in});
  if (!options.unique && !has_key_files(options)) {
    refuse(shuffle, {fields, column, function, key_bytes, modifiers, locale});
  }

  demand(range, {counts, frequencies, unique});
  demand(counted, {counts, frequencies});
  demand(tab_counts, {counts, frequencies});
  refuse(tab_counts, {csv, jsonl});
  if (is_table(options) || range.is_set || counted.is_set) refuse(counts, {unique});
  if (is_table(options)) {
    refuse(function, {counts, frequencies});
  } else if (counts.is_set && (!options.keys.empty() || modifiers.is_set)) {
    refuse({"stable", options.stable}, {range, counted});  // Repeats need not be neighbours.
  }
  if (jsonl.is_set) demand(counts.is_set ? counts : frequencies, {column});

  refuse(records, {modifiers,
                   column,
                   csv,
                   jsonl,
                   fields,
                   separator,
                   zero,
                   counts,
                   frequencies,
                   {"comments", !options.comments.empty()},
                   locale});
  refuse(jsonl, {csv, fields, separator, zero});
  refuse(csv, {zero});
  if (csv.is_set) refuse(column, {{"header = 0", options.header == 0}});
  demand({"decimal_mark", options.decimal_mark.has_value()}, {csv, jsonl});
  demand({options.quotes == true ? "quotes = true" : "quotes = false", options.quotes.has_value()},
         {csv});
  demand(key_bytes, {records});
}

void check_modifiers(const std::string& modifiers) {
  const std::size_t unknown = modifiers.find_first_not_of(keys::modifier_letters);
  if (unknown != std::string::npos) {
    reject(quote(modifiers.substr(unknown, 1)) + " is not a modifier");
  }
}

void check_values(const LineOptions& options) {
  check_modifiers(options.modifiers);
  for (const LineKey& key : options.keys) {
    check_modifiers(key.modifiers);
    demand({"modifiers", !key.modifiers.empty()}, {{"function", bool(key.function)}});
  }
  if (options.comments.find(options.zero_terminated ? '\0' : '\n') != std::string::npos) {
    reject("`comments`: " + quote(options.comments) + " holds a line end");
  }
  const char separator = options.separator.value_or(',');
  if (options.csv && (separator == '"' || separator == '\r' || separator == '\n')) {
    reject("`separator`: " + quote({&separator, 1}) + " cannot separate the columns of CSV");
  }
  const char mark = options.decimal_mark.value_or('.');
  if (mark != '.' && mark != ',') reject("`decimal_mark`: " + quote({&mark, 1}) + " is not . or ,");
  require(options.min_count <= options.max_count, "`min_count` is above `max_count`");
  require(options.record_size <= largest_record, "`record_size` is above 2^40");
  for (const ByteKey& key : options.key_bytes) {
    require(key.length > 0, "`key_bytes` has a length of 0");
    if (key.offset > options.record_size || key.length > options.record_size - key.offset) {
      reject("`key_bytes` ends at byte " + std::to_string(key.offset + key.length) +
             " of a record of " + std::to_string(options.record_size));
    }
  }
}

}  // namespace

bool has_named_key(const std::vector<LineKey>& keys) { return std::ranges::any_of(keys, is_named); }

LineOptions checked_options(LineOptions options, Task task) {
  if (options.descending) options.modifiers += 'r';
  options.descending = options.modifiers.find('r') != std::string::npos;
  options.csv = options.csv || (has_named_key(options.keys) && !options.jsonl);
  check_combinations(options, task);
  check_values(options);
  return options;
}

}  // namespace lexrow::lines
