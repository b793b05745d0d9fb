#pragma once

#include <functional>
#include <vector>

#include "cli/io/file.hpp"
#include "cli/sort/window.hpp"
#include "cli/sort/writer.hpp"

namespace lexrow::cli::sort {

/// Sorted runs of lines on disk. They lie back to back in one file without a name, so any number of
/// them takes one descriptor, and none outlives the process.
class Runs {
 public:
  explicit Runs(Job& job);

  /// The next run is whatever `write` gives to the writer.
  void add(const std::function<void(Writer&)>& write);

  /// Merges the runs, in as many passes as memory calls for.
  void merge_into(Writer& writer, u64 largest_line) &&;

 private:
  [[nodiscard]] u64 count() const { return bounds_.size() - 1; }
  [[nodiscard]] std::vector<Window> open(u64 begin, u64 end) const;

  Job* job_;
  File file_;
  std::vector<u64> bounds_{0};
};

}  // namespace lexrow::cli::sort
