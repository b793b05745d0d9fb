// One step of quicksort, for a thread on its own and for threads that share a row.
#pragma once

#include <algorithm>
#include <bit>
#include <limits>
#include <vector>

#include "base/sample.hpp"
#include "cpu/rows/tuning.hpp"

namespace lexrow::cpu::rows {

/// In rising order.
using Ranks = std::vector<std::size_t>;

/// Part of a row's items. Its first `kept` have to end up in order, or if there are `ranks`, only
/// the items at those places of the row.
template <class Item>
struct Subarray {
  Item* items = nullptr;
  u64 count = 0;
  u64 kept = 0;
  const Ranks* ranks = nullptr;
  u64 first_rank = 0;

  [[nodiscard]] bool needs_sorting() const {
    if (count <= 1 || ranks == nullptr) return count > 1 && kept > 0;
    const auto next = std::ranges::lower_bound(*ranks, first_rank);
    return next != ranks->end() && *next < first_rank + count;
  }
  [[nodiscard]] Subarray before(u64 at) const {
    return {items, at, std::min(kept, at), ranks, first_rank};
  }
  [[nodiscard]] Subarray from(u64 at) const {
    return {items + at, count - at, kept - std::min(kept, at), ranks, first_rank + at};
  }

  /// More steps than this in a row mean that the pivots are failing.
  [[nodiscard]] u32 step_limit() const { return 3 * std::bit_width(count); }
};

/// The median of three medians of three, and so on, of `size` sampled items from `first` on.
template <u64 size, class Item>
[[gnu::always_inline]] inline Item pseudo_median(const Item* items, base::Sample sample,
                                                 u64 first = 0) {
  if constexpr (size == 1) {
    return items[sample[first]];
  } else {
    const Item a = pseudo_median<size / 3>(items, sample, first);
    const Item b = pseudo_median<size / 3>(items, sample, first + size / 3);
    const Item c = pseudo_median<size / 3>(items, sample, first + size / 3 * 2);
    return std::max(std::min(a, b), std::min(std::max(a, b), c));
  }
}

template <class Item>
struct Halves {
  Subarray<Item> low, high;
};

/// Splits a subarray into two smaller ones. `partition(pivot)` moves the items below the pivot to
/// the front and returns their number.
template <class Item, class Partition>
Halves<Item> split(const Subarray<Item>& subarray, const Partition& partition) {
  const Item pivot = subarray.count < shortest_for_wide_pivot
                         ? pseudo_median<9>(subarray.items, {9, subarray.count})
                         : pseudo_median<27>(subarray.items, {27, subarray.count});
  if (const u64 below = partition(pivot); below > 0)
    return {subarray.before(below), subarray.from(below)};
  // The pivot is the least item, so its copies are done once they are in front.
  if (pivot == std::numeric_limits<Item>::max()) return {};
  return {{}, subarray.from(partition(pivot + 1))};
}

}  // namespace lexrow::cpu::rows
