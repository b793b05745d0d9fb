#pragma once

#include <functional>
#include <memory>

#include "lines/sieve.hpp"
#include "lines/writer.hpp"

namespace lexrow::lines {

/// Loads a batch of lines, has the word sorter order their codes, and writes the lines in that
/// order. Input that does not fit one batch becomes runs, which are merged.
class Sorter {
 public:
  explicit Sorter(Job& job) : Sorter(job, job.plan()) {}

  /// Reads the input until it is drained.
  void add(runs::Input& input);

  /// Writes the heading and the lines. The last input must have ended its file.
  void finish(base::Sink& sink);

 private:
  Sorter(Job& job, const Plan& plan)
      : job_(job), plan_(plan), sieve_(job, plan), runs_(job.make_runs()) {}

  void load(runs::Input& input);
  void spill();
  void write_by_code(const runs::Batch& batch, Writer& writer);
  void write_by_tag(runs::Batch& batch, Writer& writer);
  void write_lines(Writer& writer);
  void merge_and_sort_by_tag(Writer& writer);

  Job& job_;
  const Plan& plan_;
  std::unique_ptr<runs::Batch> batch_;  // Made for the first lines, when the plan is ready.
  Sieve sieve_;
  runs::Runs runs_;
  u64 largest_line_ = 0;
  u64 position_ = 0;
};

/// The inputs of a job, which are opened in turn.
struct Files {
  u64 count = 0;
  std::function<runs::Input(u64 index)> open{};
  bool include_output = false;  ///< Then all are read to their ends before anything is written.
};

void sort_files(const Files& files, base::Sink& sink, Job& job);

}  // namespace lexrow::lines
