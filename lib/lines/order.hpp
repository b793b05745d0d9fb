// The orders of a batch's lines. The word sorter finds them, on either back end.
#pragma once

#include <span>

#include "runs/batch.hpp"

namespace lexrow::lines {

/// What an order, its counts and the word sorter's scratch take for each line.
constexpr u64 sorting_bytes_per_line = 48;

class Order {
 public:
  /// By code. With `distinct`, it has only the first line of each code, and the counts.
  Order(Context& context, const runs::Batch& batch, bool distinct);

  /// Sorts the lines again by their counts, the highest first. Ties keep their order.
  void sort_by_count(Context& context, const runs::Batch& batch);

  [[nodiscard]] std::span<const u32> lines() const { return {lines_.data(), lines_.size()}; }
  [[nodiscard]] std::span<const u32> counts() const { return {counts_.data(), lines_.size()}; }

 private:
  runs::Region<u32> lines_;
  runs::Region<u32> counts_;
};

}  // namespace lexrow::lines
