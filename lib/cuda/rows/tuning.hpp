// The tuned constants of the row kernels, measured on an H100 SXM with CUDA 13.0.
#pragma once

#include "cuda/block/tuning.hpp"

namespace lexrow::cuda::tuning {

/// The most items that a thread holds, for items of one, two and three registers.
constexpr u32 most_items[] = {32, 32, 16};

/// Longer rows take the bucket sort. Its small teams may hold fewer items, to save on padding.
constexpr u32 longest_network_row[] = {1024, 1024, 256};
constexpr u32 fewer_items[] = {20, 20, 12};
constexpr u32 largest_team_of_fewer_items = 192;

/// A row gets as few threads as can hold it, since a comparator is cheapest inside a thread. But
/// its loads need some threads to coalesce, and more if the rows do not lie back to back.
struct SizeClass {
  u32 columns;  ///< At most.
  u32 dense_team;
  u32 scattered_team;
};

constexpr SizeClass size_classes[] = {
    {8, 1, 1},
    {28, 1, 2},
    {1024, 2, 4},
};

/// Larger teams would meet too many bank conflicts in a flat copy of their rows.
constexpr u32 largest_flat_team = 8;

/// Segments up to this long cost less to sort where they lie than to list.
constexpr u64 unbinned_segment = 8;

/// Threads of a block that sorts several rows.
constexpr u32 row_block_threads = 128;

/// How far ahead of its tile a team prefetches. At 8 MiB, L2 drops values before their use.
constexpr u64 prefetch_distance = 2 << 20;
/// Threads with fewer items lose more to the added instructions than they gain.
constexpr int prefetch_least_items = 8;

// Long rows

/// The values that are sorted into scratch at a time, which bounds its size.
constexpr u64 scratch_batch = 1 << 27;

/// Where merging would take more passes than this, the MSD sort is faster. It takes one row at
/// a time, so with several rows its launches cost more.
constexpr u32 most_passes = 3;
constexpr u32 most_passes_of_one_row = 1;

}  // namespace lexrow::cuda::tuning
