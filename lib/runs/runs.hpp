#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "base/stream.hpp"
#include "runs/input.hpp"
#include "runs/packing.hpp"

namespace lexrow::runs {

/// Runs of lines on disk. They lie back to back in one file without a name, so any number of them
/// takes one descriptor, and none outlives the process.
class Runs {
 public:
  using Merge = std::function<void(std::vector<Input> inputs, base::Sink& sink)>;

  /// The first run makes the file. An empty `directory` means the system's. A `packer` outlives the
  /// runs, and compresses them.
  Runs(std::string directory, base::ThreadPool& pool, const Packer* packer);

  /// The next run is whatever `write` gives to the sink.
  void add(const std::function<void(base::Sink&)>& write);

  [[nodiscard]] u64 count() const { return bounds_.size() - 1; }

  /// Merges neighbours, `width` at a time, until at most that many runs are left.
  void reduce_to(u64 width, const Merge& merge);

  /// The inputs must not outlive the runs.
  [[nodiscard]] std::vector<Input> open(u64 begin, u64 end) const;

 private:
  std::string directory_;
  base::ThreadPool* pool_;
  const Packer* packer_;
  base::File file_;
  std::vector<u64> bounds_{0};
};

}  // namespace lexrow::runs
