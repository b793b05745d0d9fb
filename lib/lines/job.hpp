#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include <lexrow/lines.hpp>

#include "lines/conflicts.hpp"
#include "lines/heading.hpp"
#include "runs/batch.hpp"

namespace lexrow::lines {

constexpr u64 no_limit = ~u64{0};

/// What is written for each line.
enum class Form {
  line,
  position,
  repeats,         ///< Equal neighbours once, with their number.
  count_and_line,  ///< The count is the line's tag.
  count_and_keys,
  tagged_line,  ///< For a run.
};

/// What the options come down to.
struct Plan {
  runs::Format format{};
  Form form = Form::line;
  bool unique = false;
  /// Whether a hash table keeps each code's first line alone as the input is read.
  bool hashes = false;
  /// Whether the lines end up in the order of their tags: rising positions, or falling counts.
  bool orders_by_tag = false;
  u64 top = no_limit;

  /// Whether lines with equal codes are equal.
  [[nodiscard]] bool ties_are_repeats() const {
    return format.code == runs::Code::line || format.code == runs::Code::keys_and_line;
  }
};

/// What every step of one sort, merge or check shares.
class Job {
 public:
  /// Batches, and the sorting of them, may take `memory_limit` bytes.
  Job(Context& given_context, const LineOptions& options, Task task, u64 memory_limit);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  /// Takes the heading off the input. Returns whether the plan is ready for the lines after it,
  /// which for CSV takes a header and a first record.
  bool take_heading(runs::Input& input);
  void write_heading(base::Sink& sink) const { heading_.write_to(sink); }

  [[nodiscard]] const LineOptions& options() const { return options_; }
  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] runs::Runs make_runs() const { return {directory_, pool}; }

  Context& context;
  base::ThreadPool& pool;
  const u64 memory;

  /// For a progress display. They are called on the caller's thread.
  std::function<void(std::string_view name)> on_phase = [](std::string_view) {};
  std::function<void(std::string_view message)> on_detail = [](std::string_view) {};

 private:
  void settle_table(const runs::Input& input);
  void settle_keys(keys::Ordering& ordering) const;
  void settle_plan(keys::Ordering ordering);

  LineOptions options_;
  Task task_;
  std::string directory_;
  keys::Ordering given_;  // Keys by name are still blank.
  std::optional<keys::Encoder> encoder_;
  Plan plan_;
  Heading heading_;
};

}  // namespace lexrow::lines
