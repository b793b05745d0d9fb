// The tuned constants of the MSD sort, measured on an H100 SXM and an H200 with CUDA 13.0.
#pragma once

#include "base/basics.hpp"

namespace lexrow::cuda::tuning {

/// A block's threads, the items that each holds, and the blocks that a multiprocessor should run.
struct Tile {
  u32 threads;
  u32 items;
  u32 blocks;

  [[nodiscard]] constexpr u32 size() const { return threads * items; }
};

/// For items of one to four parts.
constexpr Tile partition_tiles[] = {{256, 16, 5}, {512, 6, 3}, {384, 6, 3}, {256, 8, 4}};
constexpr Tile leaf_tiles[] = {{256, 11, 5}, {256, 11, 4}, {256, 11, 4}, {192, 13, 4}};

/// How much of its block a typical leaf fills, and the samples that it rests on.
struct LeafSize {
  double fill;
  u32 samples;
};

/// About one such leaf in a hundred is too large for its block. A small sort lasts as long as its
/// slowest leaf, so there hardly any is.
constexpr LeafSize usual_leaves{2.0 / 3, 24};
constexpr LeafSize small_leaves{1.0 / 3, 12};
constexpr u32 most_in_small_leaves = 750'000;

/// The last partition has this many ways if there are others before it. Those have as few as can
/// be, so that their buckets rest on many samples and need little spare room.
constexpr u32 last_ways = 256;
constexpr u32 most_early_ways = 512;
/// A single partition may have more, since its short runs of items meet in the L2 cache.
constexpr u32 most_ways = 1024;

/// From this many items on, the launches for batches cost less than a pass that counts.
constexpr u32 least_batched = 16'000'000;

/// A sample of up to this many items is sorted in two launches, and a larger one by partitions.
constexpr u32 few_samples = 1 << 15;

/// A block that only counts takes up to this many tiles, as long as there are enough blocks to fill
/// the GPU. That many also repeat a partition, since most likely they will just leave.
constexpr u32 counted_tiles = 4;
constexpr u32 filling_blocks = 1056;

/// A thread asks for the words of this many items ahead. A whole tile of them would not stay in L2.
constexpr u32 prefetched_items = 3;

}  // namespace lexrow::cuda::tuning
