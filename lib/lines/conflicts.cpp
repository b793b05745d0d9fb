#include "lines/conflicts.hpp"

#include <algorithm>
#include <string>

#include "base/failure.hpp"
#include "keys/key.hpp"

namespace lexrow::lines {
namespace {

void refuse(bool conflict, const std::string& first, const std::string& second) {
  if (conflict) reject("options " + first + " and " + second + " are incompatible");
}

void check_output(const LineOptions& options, Task task) {
  const bool order = options.output == LineOutput::order;
  const bool counts = options.output == LineOutput::counts;
  const bool frequencies = options.output == LineOutput::frequencies;
  refuse(order && task == Task::merge, "--order", "-m");
  refuse(frequencies && options.unique, "--frequent", "-u");
  if (task == Task::check) {
    refuse(order, "-c", "--order");
    refuse(counts, "-c", "--count");
    refuse(frequencies, "-c", "--frequent");
    refuse(options.top != LineOptions{}.top, "-c", "--top");
    refuse(options.input_order, "-c", "--input-order");
  }
  if (!options.input_order) return;
  refuse(task == Task::merge, "--input-order", "-m");
  refuse(options.descending, "--input-order", "-r");
  refuse(counts, "--input-order", "--count");
  refuse(frequencies, "--input-order", "--frequent");
  if (!options.unique) reject("--input-order needs -u");
}

void check_csv(const LineOptions& options) {
  if (!options.csv) {
    if (options.decimal_mark) reject("--decimal needs --csv");
    return;
  }
  refuse(options.zero_terminated, "--csv", "-z");
  const char separator = options.separator.value_or(',');
  if (separator == '"' || separator == '\r' || separator == '\n') {
    reject("-t: " + quote({&separator, 1}) + " cannot separate the columns of CSV");
  }
  const char mark = options.decimal_mark.value_or('.');
  if (mark != '.' && mark != ',') reject("--decimal: " + quote({&mark, 1}) + " is not . or ,");
}

void check_records(const LineOptions& options) {
  const std::string name = "--record-size";
  if (options.record_size == 0) {
    if (!options.key_bytes.empty()) reject("--key-bytes needs " + name);
    return;
  }
  if (options.record_size > largest_record) reject(name + " is above 2^40");
  for (const char letter : options.modifiers) refuse(letter != 'r', name, {'-', letter});
  refuse(options.csv, name, "--csv");
  refuse(!options.keys.empty(), name, "-k");
  refuse(options.separator.has_value(), name, "-t");
  refuse(options.zero_terminated, name, "-z");
  refuse(options.output == LineOutput::counts, name, "--count");
  refuse(options.output == LineOutput::frequencies, name, "--frequent");
  refuse(!options.comments.empty(), name, "--comments");
  refuse(!options.locale.empty(), name, "--locale");
  for (const auto& [offset, length] : options.key_bytes) {
    if (length == 0) reject("--key-bytes has a length of 0");
    if (offset > options.record_size || length > options.record_size - offset) {
      reject("--key-bytes ends at byte " + std::to_string(offset + length) + " of a record of " +
             std::to_string(options.record_size));
    }
  }
}

}  // namespace

bool has_named_key(const std::vector<LineKey>& keys) {
  return std::ranges::any_of(keys, [](const LineKey& key) { return key.fields.empty(); });
}

LineOptions checked_options(LineOptions options, Task task) {
  const std::size_t unknown = options.modifiers.find_first_not_of(keys::modifier_letters);
  if (unknown != std::string::npos) {
    reject(quote(options.modifiers.substr(unknown, 1)) + " is not a modifier");
  }
  if (options.descending) options.modifiers += 'r';
  options.descending = options.modifiers.find('r') != std::string::npos;
  const bool by_name = has_named_key(options.keys);
  refuse(by_name && options.header == 0, "--by", "--header 0");
  options.csv = options.csv || by_name;
  if (options.comments.find(options.zero_terminated ? '\0' : '\n') != std::string::npos) {
    reject("--comments: " + quote(options.comments) + " holds a line end");
  }
  check_output(options, task);
  check_records(options);
  check_csv(options);
  return options;
}

}  // namespace lexrow::lines
