// The tuned constants of the block sorts, measured on an H100 SXM with CUDA 13.0.
#pragma once

#include "base/basics.hpp"

namespace lexrow::cuda::tuning {

/// Of every eight comparators of 32-bit items, how many get their maximum from the multiplier.
constexpr int multiplier_eighths = 4;

/// Items of two registers are sorted by proxies where a thread holds this many, and by the full
/// network if this many passes do not repair the result.
constexpr int proxy_least_items = 20;
constexpr u32 proxy_repair_passes = 4;

/// A network on 32-bit values goes through shared memory where a thread holds this many.
constexpr int transposed_least_items = 28;

/// The bucket sort repairs the order at most this often, and only while no more than one thread in
/// so many is out of order.
constexpr u32 bucket_rounds = 4;
constexpr u32 bucket_threads_per_fault = 8;

/// The items that a thread holds in a merge, for items of one, two and three registers. Odd counts
/// avoid bank conflicts.
constexpr int merge_items[] = {23, 15, 11};
constexpr u32 merge_threads = 256;
/// One trip through memory merges up to 2 to the power of this many runs.
constexpr u32 merge_levels = 3;

/// The interpolation sort gives up where items find about this many others in their bins before
/// them.
constexpr u32 crowded_bin = 14;
/// It does not even try if more of 32 samples than this share their bins.
constexpr int most_colliding_samples = 18;

/// A selection has room for this many items a thread. It puts its bounds this many standard
/// deviations, plus this many items of the sample, outside the wanted ranks.
constexpr int select_items = 8;
constexpr float select_deviations = 3.5F;
constexpr float select_margin = 3;
/// It tries the bucket sort on more items than this.
constexpr u32 select_network_items = 256;

}  // namespace lexrow::cuda::tuning
