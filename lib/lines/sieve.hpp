#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lines/distinct_lines.hpp"
#include "lines/job.hpp"

namespace lexrow::lines {

/// Drops the lines that cannot be written, as soon as they are read: those beyond the top N, and
/// the repeats of a code. A batch then holds only what the result needs.
class Sieve {
 public:
  Sieve(Job& job, const Plan& plan) : job_(job), plan_(plan), distinct_(job.pool) {}

  [[nodiscard]] bool is_active() const { return plan_.hashes || plan_.top != no_limit; }

  /// Sifts the lines from `first` on.
  void sift(runs::Batch& batch, u64 first);

  /// Call it before the batch is sorted and emptied. It brings the counts up to date.
  void flush(const runs::Batch& batch) { distinct_.flush(batch); }

  /// For a flushed batch that holds the whole input: drops the lines too rare for the top N.
  void drop_rare(runs::Batch& batch);

 private:
  void mark_below(std::string_view bound, const runs::Batch& batch);
  void keep_top(runs::Batch& batch);
  void keep_wanted(runs::Batch& batch);

  Job& job_;
  const Plan& plan_;
  DistinctLines distinct_;
  std::vector<u8> wanted_;            // For each of the batch's last lines.
  std::optional<std::string> bound_;  // The code of the N-th line so far, and 8 zeros.
  u64 kept_ = 0;                      // By the last `keep_top`.
  bool closed_ = false;               // No further line can be among the top N.
};

}  // namespace lexrow::lines
