#pragma once

#include <lexrow/lines.hpp>

#include "base/basics.hpp"

namespace lexrow::lines {

constexpr u64 largest_record = u64{1} << 40;

enum class Task {
  sort,
  merge,
  check,
  collect_keys,  ///< Of a file that selects the lines of another job.
};

inline bool is_named(const LineKey& key) { return key.fields.empty() && !key.function; }
bool has_named_key(const std::vector<LineKey>& keys);

inline bool is_table(const LineOptions& options) { return options.csv || options.jsonl; }
inline bool has_key_files(const LineOptions& options) {
  return !options.only_in.empty() || !options.not_in.empty();
}
inline bool has_count_range(const LineOptions& options) {
  return options.min_count > 0 || options.max_count != LineOptions{}.max_count;
}
inline bool writes_counts(const LineOptions& options) {
  return options.output == LineOutput::counts || options.output == LineOutput::frequencies;
}

/// Returns the options with what they imply filled in. Throws if they mean nothing together.
LineOptions checked_options(LineOptions options, Task task);

}  // namespace lexrow::lines
