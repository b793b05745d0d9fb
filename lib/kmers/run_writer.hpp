#pragma once

#include <utility>

#include "base/stream.hpp"
#include "kmers/runs.hpp"

namespace lexrow::kmers {

/// Writes batches as one run, on all threads. Counts take 4 bytes unless one needs 8.
class RunWriter {
 public:
  /// What goes to `sink` has to land in `file`, from its position on.
  RunWriter(unsigned k, base::Sink& sink, const base::File& file, u64 block_bytes)
      : sink_(sink), block_bytes_(block_bytes), run_(empty_run(k, file)) {}

  void write(const KmerBatch& batch);

  /// Returns the run so far, and starts another behind it.
  KmerRun end_run() { return std::exchange(run_, empty_run(run_.layout.k, *run_.file)); }

  [[nodiscard]] const KmerRun& run() const { return run_; }

 private:
  static KmerRun empty_run(unsigned k, const base::File& file) {
    return {&file, {k, 4}, file.position()};
  }
  bool try_to_write(const KmerBatch& batch);
  void widen_counts();

  base::Sink& sink_;
  u64 block_bytes_;
  KmerRun run_;
};

}  // namespace lexrow::kmers
