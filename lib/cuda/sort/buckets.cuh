#pragma once

#include <optional>

#include "cuda/block/item.cuh"
#include "cuda/sort/plan.hpp"

namespace lexrow::cuda::sort {

using block::Item;

/// Splitters are whole items, so buckets come out even however the keys repeat. A bare key has no
/// position to tell it from its copies, and gets a random number, its *salt*, in the place of one.
template <int Parts>
using Splitter = Item<(Parts > 1 ? Parts : 2)>;

/// Where a bucket's items lie.
struct Extent {
  u32 offset;
  u32 size;
};

/// The buckets of one level. They lie `room` apart, unless there is none or it did not suffice.
/// Then they lie end to end.
struct Layout {
  u32* sizes = nullptr;   ///< Null before the first level, where one bucket holds all `room` items.
  u32* starts = nullptr;  ///< The rank of each bucket's least item.
  u32* overflowed = nullptr;
  u32 room = 0;

  [[nodiscard]] __device__ u32 start(u32 bucket) const { return sizes ? starts[bucket] : 0; }
  [[nodiscard]] __device__ u32 packed_offset(u32 bucket) const {
    return starts[bucket] - starts[0];
  }

  __device__ Extent operator[](u32 bucket) const {
    if (sizes == nullptr) return {0, room};
    const u32 packed = packed_offset(bucket);
    return {*overflowed != 0 || room == 0 ? packed : bucket * room, sizes[bucket]};
  }
};

/// Consecutive groups of a level.
struct Groups {
  u32 first;
  u32 count;
};

/// Items that have been partitioned into leaves, which one block each can sort.
template <int Parts>
struct Leaves {
  u32 count;  ///< Of items.
  Buffer<Item<Parts>> items;
  /// Leaf i has the items above splitter i, up to and including splitter i + 1.
  Buffer<Splitter<Parts>> splitters;
  Buffer<u32> counters;  ///< What layouts point to.
  u32* unused_counters = nullptr;
  Layout layout{};
  /// The last partition, if it is still to be made, in batches that are sorted one after another.
  std::optional<Level> pending{};
};

/// The source for items that lie in an array.
template <int Parts>
struct Stored {
  static constexpr int parts = Parts;
  const Item<Parts>* __restrict__ items;

  __device__ Item<Parts> operator()(u32 i) const { return items[i]; }
};

__device__ inline void note(u32* trace, u32 path) {
  if (trace != nullptr && threadIdx.x == 0) atomicOr(trace, path);
}

}  // namespace lexrow::cuda::sort
