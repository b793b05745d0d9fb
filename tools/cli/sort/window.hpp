#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "cli/sort/job.hpp"

namespace lexrow::cli::sort {

/// The lines of one input of a merge that are in memory, and how many of them are merged.
///
/// An input of -m may be out of order. A line that sorts before an earlier one then leaves the
/// merge right behind its predecessor, as if it had the largest code so far: its `rank`. Ranks
/// never fall, so they can be searched.
class Window {
 public:
  Window(std::unique_ptr<Batch> batch, bool known_sorted)
      : batch_(std::move(batch)), known_sorted_(known_sorted) {}

  [[nodiscard]] const Batch& batch() const { return *batch_; }
  [[nodiscard]] u64 begin() const { return begin_; }
  [[nodiscard]] u64 end() const { return batch_->size(); }
  void advance_to(u64 line) { begin_ = line; }

  [[nodiscard]] bool is_sorted() const { return peaks_.empty(); }
  [[nodiscard]] std::string_view rank(u64 line) const {
    return batch_->code(is_sorted() ? line : peaks_[line]);
  }

  /// A refill reads again what is left, so it waits until that is at most half.
  [[nodiscard]] bool wants_refill() const;
  /// Runs on the calling thread alone.
  void refill(u64 bytes, const Job& job);

 private:
  void find_peaks(const Job& job);

  std::unique_ptr<Batch> batch_;
  bool known_sorted_;
  u64 begin_ = 0;
  std::vector<u32> peaks_;  // For each line, the line up to it with the largest code.
};

}  // namespace lexrow::cli::sort
