// The tuned constants of the CPU's radix and word sorts, measured on AMD Zen 3. Those of the row
// sort are in rows/tuning.hpp.
#pragma once

#include "base/basics.hpp"

namespace lexrow::cpu::tuning {

// The radix sort

/// A counting pass takes a digit of at most this many bits.
constexpr int widest_digit = 11;
/// Two passes take this many bits more than it would need to number the records.
constexpr int surplus_bits = 8;

/// A partition aims at buckets that fit the L2 cache, and at runs of a few cache lines.
constexpr u64 bucket_bytes = 256 << 10;
constexpr u64 most_buckets = 4096;
constexpr u64 run_bytes = 384;
constexpr u64 smallest_tile = 4096;

/// For each bucket: the records sampled to choose its splitter, and the cells of the search index.
constexpr u64 samples_per_bucket = 8;
constexpr u64 cells_per_bucket = 16;

// Words

/// One thread sorts a tie of up to the first size, and up to the second if others have work.
constexpr u64 largest_undivided = 24'000;
constexpr u64 largest_in_cache = 64'000;
/// The words that pay for waking a thread, and the buckets that even out the threads' shares.
constexpr u64 words_per_thread = 6'000;
constexpr u64 buckets_per_thread = 8;

constexpr u64 words_per_pivot_candidate = 128;
constexpr u64 most_pivot_candidates = 128;

/// A prefix that all words share is skipped if it would take most of the first chunk.
constexpr u64 prefix_samples = 256;
constexpr u64 shortest_skipped_prefix = 7;

/// Ranks replace bytes in a large table whose leading columns each use few byte values.
constexpr u64 alphabet_smallest_table = 60'000;
constexpr u64 alphabet_samples = 512;
constexpr u64 alphabet_fewest_columns = 12;
constexpr u64 alphabet_most_columns = 64;
constexpr u64 alphabet_most_bits_per_column = 4;

/// The cache in which `count_distinct` folds repeats, and the trial that decides whether it does.
constexpr u64 condense_words_per_entry = 8;
constexpr unsigned condense_most_cache_bits = 17;
constexpr unsigned condense_trial_cache_bits = 13;
constexpr u64 condense_trial_words = 16'384;
constexpr u64 condense_words_per_thread = 200'000;

}  // namespace lexrow::cpu::tuning
