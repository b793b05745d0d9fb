// The tuned constants of counting on the CPU, measured on Intel Ice Lake and Emerald Rapids.
#pragma once

#include "base/basics.hpp"

namespace lexrow::kmers::tuning {

// Pages

/// A thread joins a `Dealer` only if it can have this much memory. Pages are small enough that it
/// can then keep one open for each of so many piles.
constexpr u64 thread_memory = 2 << 20;
constexpr u64 fewest_piles = 128;

// Condensing

/// Below these, super-k-mers are too short or too few to pay for their bins.
constexpr unsigned shortest_condensed = 17;
constexpr u64 fewest_condensed = 1 << 18;
constexpr u64 condensed_per_thread = 1 << 20;

/// A trial counts a share of the keys, to see how often k-mers repeat. Text that has more or fewer
/// k-mers there than random text, by the margin, is taken to be repetitive.
constexpr u64 trial_share = 1024;
constexpr u64 largest_trial = 16 << 10;
constexpr u64 trial_margin = 8;

/// Nanoseconds for a k-mer: to be counted in passes, and to be binned. A distinct one costs more to
/// be hashed, and more again if it is kept and so has to be sorted.
constexpr u64 pass_cost = 18;
constexpr u64 bin_cost = 5;
constexpr u64 distinct_cost = 8;
constexpr u64 kept_cost = 30;

/// Short minimizers make long super-k-mers, but uneven cells. They are as short as leaves the
/// commonest at most this many k-mers, and fewer where a thread has little memory.
constexpr u64 kmers_per_minimizer = 512 << 10;
constexpr u64 memory_per_minimizer_kmer = 32;
constexpr unsigned shortest_minimizer = 9;

/// Fewer bins are faster to fill, and smaller ones faster to count.
constexpr u64 bin_bytes = 2 << 20;
constexpr u64 most_bins = 1024;
/// A bin that outgrows a thread's memory is read at most so many times, for a part each time.
constexpr u64 most_bin_reads = 16;
constexpr u64 largest_bin_table = 1 << 22;

// Passes

/// How many more scans of a source cost as much as to put it on shelves.
constexpr u64 text_scans = 32;
constexpr u64 chain_scans = 5;
constexpr u64 shelf_scans = 4;

/// Even with memory to spare, several passes beat one: they reuse their pages, and their buckets
/// fit the cache.
constexpr u64 text_passes = 12;
constexpr u64 chain_passes = 4;
constexpr u64 least_pass_bytes = 128 << 20;

/// Of a pass's capacity, what the sample plans to fill. The rest is for its error.
constexpr double planned_load = 0.88;

/// The bytes that the shelves may take for each letter of the input.
constexpr double shelved_per_letter = 0.45;
constexpr u64 most_shelves = 1024;
constexpr u64 samples_per_shelf = 128;

}  // namespace lexrow::kmers::tuning
