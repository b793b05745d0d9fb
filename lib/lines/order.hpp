// The orders of a batch's lines. The word sorter finds them, on either back end.
#pragma once

#include <functional>
#include <span>

#include "lines/job.hpp"
#include "runs/batch.hpp"

namespace lexrow::lines {

/// What an order, its counts and the word sorter's scratch take for each line.
constexpr u64 sorting_bytes_per_line = 48;

class Order {
 public:
  /// As they were read.
  explicit Order(const runs::Batch& batch);
  /// By code. With `distinct`, it has only the first line of each code, which also counts for the
  /// others. They have to stand for one line each.
  Order(const runs::Batch& batch, bool distinct, Job& job);

  /// Sorts the lines again, by their first tags. Ties keep their order.
  void sort_by_tag(Job& job);
  void keep_if(const std::function<bool(u64 line, u64 count)>& test);

  [[nodiscard]] const runs::Batch& batch() const { return batch_; }
  [[nodiscard]] u64 size() const { return lines_.size(); }
  [[nodiscard]] std::span<const u32> lines() const { return {lines_.data(), lines_.size()}; }
  /// Of the i-th line.
  [[nodiscard]] u64 count(u64 i) const {
    return batch_.count(lines_[i]) + (repeats_.size() > 0 ? repeats_[i] - 1 : 0);
  }

 private:
  void collate(base::ThreadPool& pool);
  /// From `begin` on, entry i becomes what entry `places[i]` was.
  void permute(u64 begin, std::span<const u32> places);

  const runs::Batch& batch_;
  runs::Region<u32> lines_;
  runs::Region<u32> repeats_;  // How many have each line's code, unless it is empty.
};

}  // namespace lexrow::lines
