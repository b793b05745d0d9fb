#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include <lexrow/lines.hpp>

#include "lines/heading.hpp"
#include "lines/plan.hpp"
#include "runs/runs.hpp"

namespace lexrow::lines {

/// What a job takes from its caller besides the options.
struct JobSetup {
  /// Opens a file of `only_in` or `not_in` that has no source.
  std::function<runs::Input(const std::string& path)> open{};
  const runs::Packer* packer = nullptr;
  bool encodes_lines = false;  ///< Even where a whole line could be its own code.
};

/// What every step of one sort, merge or check shares.
class Job {
 public:
  Job(Context& given_context, const LineOptions& options, Task task, JobSetup given_setup = {});
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  /// Takes the heading off the input. Returns whether the plan is ready for the lines after it,
  /// which may take a sample of them.
  bool take_heading(runs::Input& input);
  void write_heading(base::Sink& sink) const;

  /// After the last line: reports a path of JSON that none has had, which is rather misspelt.
  void check_paths() const;

  [[nodiscard]] Task task() const { return task_; }
  [[nodiscard]] const LineOptions& options() const { return options_; }
  [[nodiscard]] const LinePlan& plan() const { return plan_; }
  /// Encodes the keys alone. It differs from the plan's unless the plan's `code_is_key`.
  [[nodiscard]] const keys::Encoder& key_encoder() const {
    return key_encoder_ ? *key_encoder_ : *plan_.format.encoder;
  }
  [[nodiscard]] runs::Runs make_runs() const {
    return {context.options().temporary_directory, pool, setup.packer};
  }

  Context& context;
  base::ThreadPool& pool;
  Observer& observer;
  const JobSetup setup;
  /// For batches, and the sorting of them. The files of `only_in` and `not_in` share as much again.
  const u64 memory;

 private:
  bool settle_by_sample(runs::Input& input);
  bool settle(std::string_view lines, const std::string& file);
  void settle_csv(std::string_view records, const std::string& file, keys::Ordering& ordering);

  LineOptions options_;
  Task task_;
  keys::Ordering given_;  // Keys that name a column are still blank.
  bool is_settled_ = false;
  u64 sample_bytes_;
  std::string first_file_;
  std::optional<keys::Encoder> encoder_;
  std::optional<keys::Encoder> key_encoder_;
  LinePlan plan_;
  Heading heading_;
};

}  // namespace lexrow::lines
