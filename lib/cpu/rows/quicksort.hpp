// One step of quicksort, for a thread on its own and for threads that share a row.
#pragma once

#include <algorithm>
#include <bit>
#include <limits>

#include "core/basics.hpp"

namespace lexrow::cpu::rows {

/// Items of which the first `kept` have to end up in order.
template <class Item>
struct Piece {
  Item* items = nullptr;
  u64 count = 0;
  u64 kept = 0;

  [[nodiscard]] bool needs_sorting() const { return count > 1 && kept > 0; }
  [[nodiscard]] Piece before(u64 at) const { return {items, at, std::min(kept, at)}; }
  [[nodiscard]] Piece from(u64 at) const {
    return {items + at, count - at, kept - std::min(kept, at)};
  }

  /// More steps than this in a row mean that the pivots are failing.
  [[nodiscard]] u32 step_limit() const { return 3 * std::bit_width(count); }
};

/// The median of three medians, `depth` deep, of items that are spread over the piece.
template <int depth, class Item>
Item pseudo_median(const Item* items, u64 count) {
  if constexpr (depth == 0) {
    // A hashed position, so that periodic data does not fall in step with the samples.
    const u64 hash = (reinterpret_cast<std::uintptr_t>(items) * 0x9E3779B97F4A7C15) >> 48;
    return items[hash * std::min<u64>(count, u64{1} << 47) >> 16];
  } else {
    const u64 third = count / 3;
    const Item a = pseudo_median<depth - 1>(items, third);
    const Item b = pseudo_median<depth - 1>(items + third, third);
    const Item c = pseudo_median<depth - 1>(items + 2 * third, third);
    return std::max(std::min(a, b), std::min(std::max(a, b), c));
  }
}

template <class Item>
struct Halves {
  Piece<Item> low, high;
};

/// Splits a piece into two smaller ones. `partition(pivot)` moves the items below the pivot to the
/// front and returns their number.
template <class Item, class Partition>
Halves<Item> split(const Piece<Item>& piece, const Partition& partition) {
  const Item pivot = piece.count < 4096 ? pseudo_median<2>(piece.items, piece.count)
                                        : pseudo_median<3>(piece.items, piece.count);
  if (const u64 below = partition(pivot); below > 0)
    return {piece.before(below), piece.from(below)};
  // The pivot is the least item, so its copies are done once they are in front.
  if (pivot == std::numeric_limits<Item>::max()) return {};
  return {{}, piece.from(partition(pivot + 1))};
}

}  // namespace lexrow::cpu::rows
