// The tuned constants of the CUDA back end, measured on an H100 SXM with CUDA 13.0.
#pragma once

#include "core/basics.hpp"

namespace lexrow::cuda::tuning {

// Block sorts

/// Of every eight comparators of 32-bit items, how many get their maximum from the multiplier.
constexpr int multiplier_eighths = 4;

/// Items of two registers are sorted by proxies where a thread holds this many, and by the full
/// network if this many passes do not repair the result.
constexpr int proxy_least_items = 20;
constexpr u32 proxy_repair_passes = 4;

/// The smallest team that tries the bucket sort, for items of one, two and three registers.
constexpr u32 least_bucket_lanes[] = {64, 64, 32};

// Rows

/// The most items that a thread holds, for items of one, two and three registers.
constexpr u32 most_items[] = {32, 32, 16};

/// A row gets as few lanes as can hold it, since a comparator is cheapest inside a thread. But its
/// loads need some lanes to coalesce, and more if the rows do not lie back to back.
struct SizeClass {
  u32 columns;  ///< At most.
  u32 dense_lanes;
  u32 scattered_lanes;
};

constexpr SizeClass size_classes[] = {
    {8, 1, 1},
    {28, 1, 2},
    {32768, 2, 4},
};

/// Larger teams would meet too many bank conflicts in a flat copy of their rows.
constexpr u32 most_flat_lanes = 8;

/// Segments up to this long cost less to sort where they lie than to list.
constexpr u64 unbinned_segment = 8;

/// Threads of a block that sorts several rows.
constexpr u32 row_block_threads = 128;

/// Longer rows are sorted in pieces and merged. A warp merges this many items a lane at a step.
constexpr u32 merge_items = 16;
constexpr u32 merge_steps = 8;
/// The values that are merged at a time, which bounds the scratch memory.
constexpr u64 merge_batch = 1 << 27;

// Words

/// Up to this many pairs are sorted in two launches, not by radix passes.
constexpr u32 few_pairs = 1 << 17;

/// Ties of up to this many words are finished inside a block.
constexpr u32 small_tie = 128;

/// The first sort takes just enough radix passes to leave groups of about this many words.
constexpr u32 typical_group = 24;

/// The bytes that the first round compares with a pivot, and the factor for each later round.
constexpr u32 first_window = 1023;
constexpr u32 window_growth = 4;

/// The dictionary is tried on tables of at least this many words, each repeated this often.
constexpr u32 dictionary_least_words = 1 << 21;
constexpr u32 dictionary_least_repeats = 16;
/// It has to stay in the L2 cache, and one thread hashes each word.
constexpr u32 dictionary_most_entries = 1 << 21;
constexpr u32 dictionary_mean_size = 64;
constexpr u32 dictionary_longest_word = 1024;

// Host data

/// Each lane is a thread. Even with one core, three keep both directions of the link busy.
constexpr unsigned least_lanes = 3;
constexpr unsigned most_lanes = 16;
/// Pinned memory needs no copying, and more lanes only take longer to fill the pipeline.
constexpr unsigned pinned_lanes = 6;
/// Small enough to still be in a core's cache when it crosses the link.
constexpr u64 ring_buffer_bytes = 1 << 20;
/// The device memory of a block of rows. Long rows get more, so that a block fills the GPU.
constexpr u64 block_bytes = 8 << 20;
constexpr u64 block_rows = 256;
constexpr u64 largest_block_bytes = 128 << 20;
/// Of the free device memory, this much is left to the driver and to the rounding of allocations.
constexpr u64 reserved_bytes = 256 << 20;

// K-mers

/// The text that is sorted at a time, and the pinned buffers that it and the table pass through.
constexpr u64 kmer_batch_letters = 1 << 27;
constexpr u64 kmer_buffer_bytes = 16 << 20;

}  // namespace lexrow::cuda::tuning
