#pragma once

#include <functional>
#include <memory>

#include "lines/sieve.hpp"
#include "lines/writer.hpp"

namespace lexrow::lines {

/// Says of a line and its count whether it is written. Lines come in the order of their codes.
using Gate = std::function<bool(const runs::Batch& batch, u64 line, u64 count)>;

/// Loads a batch of lines, has the word sorter order their codes, and writes the lines in that
/// order. Input that does not fit one batch becomes runs, which are merged.
class Sorter {
 public:
  explicit Sorter(Job& job) : job_(job), filters_(job), runs_(job.make_runs()) {}

  /// Reads the input until it is drained.
  void add(runs::Input& input);

  /// Writes the heading and the lines. The last input must have ended its file.
  void finish(base::Sink& sink);

  // In place of `finish`, for `Task::collect_keys`.
  [[nodiscard]] bool has_spilled() const { return runs_.count() > 0; }
  /// For a sorter that has not, as `DistinctLines::holds`.
  [[nodiscard]] u64 holds(std::span<const std::string_view> codes) const {
    return batch_ ? sieve_->table().holds(codes, *batch_) : 0;
  }
  /// For one that has.
  runs::Runs into_one_run();

 private:
  void start(const LinePlan& plan);
  void load(runs::Input& input);
  void make_room(bool has_grown);
  void spill();
  void write_run(const Order& order);
  void write_batch(Writer& writer);
  void write_lines(Writer& writer);

  [[nodiscard]] runs::Budget budget() const;
  [[nodiscard]] bool has_gate() const;
  bool passes_gate(const runs::Batch& batch, u64 line, u64 count);
  [[nodiscard]] Gate gate();
  /// Whether lines have to meet those of equal or neighbouring codes.
  [[nodiscard]] bool needs_code_order() const;

  Job& job_;
  KeyFilters filters_;
  runs::Runs runs_;
  u64 largest_line_ = 0;
  u64 position_ = 0;

  // These are made for the first lines, when the job's plan is ready.
  LinePlan plan_;
  std::unique_ptr<Sieve> sieve_;
  std::unique_ptr<runs::Batch> batch_;
};

/// The inputs of a job, which are opened in turn.
struct Files {
  u64 count = 0;
  std::function<runs::Input(u64 index)> open{};
  bool include_output = false;  ///< Then all are read to their ends before anything is written.
};

void sort_files(const Files& files, base::Sink& sink, Job& job);

}  // namespace lexrow::lines
