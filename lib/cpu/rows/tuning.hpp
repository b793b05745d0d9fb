// The thresholds of the CPU row sort, measured on AMD Zen 3 with AVX2.
#pragma once

#include "base/basics.hpp"

namespace lexrow::cpu::rows {

/// Rows of equal length go through the network whole up to this many bytes of keys each.
constexpr u64 longest_batch_row_bytes = 8192;

/// Longer rows are partitioned until their subarrays have at most this many items.
constexpr u64 longest_leaf = 256;

/// Below this many items, a lone subarray is not worth a batch of its own.
constexpr u64 shortest_lone_batch = 24;

/// Partitioning beats the network when it can drop all but this fraction of a row.
constexpr u64 selective_top_divisor = 4;

/// An argsort squeezes keys of 4 and of 8 bytes into 32-bit items up to these row lengths. Beyond
/// them, settling the false ties costs more than wider items do.
constexpr u64 longest_squeezed_row_of_4_bytes = 4096;
constexpr u64 longest_squeezed_row_of_8_bytes = 256;

/// Longer rows gain more from a key range of their own than they lose in calls.
constexpr u64 longest_row_packed_in_groups = 64;

/// Counting bytes beats comparing them from these row lengths on, by about this factor.
constexpr u64 shortest_counted_order = 1024;
constexpr u64 shortest_counted_row = 2049;
constexpr u64 counting_gain = 4;

/// An argsort counts 16-bit keys, in two passes and for half the gain, from this row length on.
constexpr u64 shortest_counted_pairs = 2049;

/// The order of a longer row would leave the cache before it is written.
constexpr u64 longest_cached_order = 262144;

/// The items that are packed, sorted and unpacked together, so that they stay in the L2 cache.
constexpr u64 group_items = 16384;

/// Floats are sorted by their bits from this row length on.
constexpr u64 shortest_row_sorted_as_integers = 4096;

/// Shorter rows take no longer to sort than to check for being in order.
constexpr u64 shortest_presorted_row = 32;

/// `top` filters rows of at least these lengths, in an argsort and in a value sort, that have this
/// many values for each that is kept.
constexpr u64 shortest_filtered_order = 192;
constexpr u64 shortest_filtered_row = longest_leaf + 1;
constexpr u64 values_per_kept = 8;
/// Its threshold comes from this many groups for each kept value, with this many values in each, or
/// with at least the last number of values in all.
constexpr u64 groups_per_kept = 4;
constexpr u64 values_per_group = 32;
constexpr u64 least_threshold_values = 16384;
/// The candidates that each thread gathers before they are sorted.
constexpr u64 candidates_per_thread = 65536;
/// How far ahead of a scan, and of a partition, memory is fetched, in bytes.
constexpr u64 longest_prefetch = 65536;
constexpr u64 partition_prefetch = 4096;

/// The values that pay for waking a thread, and the most that a thread takes at a time.
constexpr u64 smallest_task = 16384;
constexpr u64 largest_task = 262144;

/// One task sorts at most this many items, so that a cancelled call ends within a second.
constexpr u64 longest_sort = 1 << 26;
constexpr u64 longest_argsort = 1 << 23;

/// Work is cut this much finer than the threads need, so that they all finish at about one time.
constexpr u64 tasks_per_thread = 8;
constexpr u64 subarrays_per_thread = 4;

/// A pivot is the pseudo-median of 9 items, and of 27 from this many items on.
constexpr u64 shortest_for_wide_pivot = 4096;

/// Threads share the work of one row, or of one partition, from this length on.
constexpr u64 shortest_shared_row = 131072;

}  // namespace lexrow::cpu::rows
