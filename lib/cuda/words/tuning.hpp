// The tuned constants of the word sort, measured on an H100 SXM with CUDA 13.0.
#pragma once

namespace lexrow::cuda::tuning {

/// Up to this many pairs are sorted in two launches, not by radix passes.
constexpr u32 few_pairs = 1 << 17;
constexpr u32 few_pairs_per_thread = 4;
/// Up to this many words take that sort by their first bytes as they are, with no alphabet.
constexpr u32 most_unpacked = 1 << 16;

/// Up to this many pairs are partitioned once and sorted by blocks, if a radix sort would take more
/// than this many bits. For more pairs, even eight radix passes are faster.
constexpr u32 most_partitioned = 3 << 18;
constexpr u32 most_radix_bits = 48;
/// A block holds five times the typical bucket, which about one bucket in 10^10 exceeds.
constexpr u32 typical_bucket = 400;
constexpr u32 samples_per_bucket = 8;
constexpr u32 bucket_threads = 256;
constexpr u32 bucket_items_per_thread = 8;
static_assert(divide_up(most_partitioned, typical_bucket) * samples_per_bucket <= few_pairs);

/// Up to this many words, a survey would cost more than it could save. Short words, which
/// can be sorted as integers, have less to gain from one.
constexpr u32 most_unsurveyed = 3 << 17;
constexpr u32 most_unsurveyed_short = 3 << 19;
constexpr u32 longest_integer_word = 6;
/// For such words, radix passes beat block sorts past this many words for each byte of the width.
constexpr u32 least_short_per_byte = 1 << 14;

/// The survey samples this many times the square root of the number of words.
constexpr u32 sample_roots = 4;

/// A context model takes about 1 kB for each context.
constexpr u32 most_contexts = 1 << 14;
constexpr u32 words_per_context = 256;
constexpr u32 samples_per_context = 8;
static_assert(most_unsurveyed / words_per_context >= 8, "a block takes 8 contexts");

/// Plans are compared by their cost in radix passes over 64-bit keys. These are the costs of a
/// pass over 32-bit keys, of settling the groups, of each doubling in the size of a typical tie,
/// and of coding by a model.
constexpr double half_key_pass = 0.75;
constexpr double settling_passes = 1.1;
constexpr double tie_passes = 2;
constexpr double coding_passes = 6;
/// Learning a model and surveying its keys takes as long as a pass over this many pairs.
constexpr double learning_pairs = 10e6;
/// No model is tried where more of the sample ties than this: a pivot splits so few ties cheaply.
constexpr double most_tied_for_model = 0.9;

/// Ties of up to this many words are finished inside a block.
constexpr u32 small_tie = 128;
constexpr u32 small_tie_threads = 512;

/// The first sort takes just enough radix passes to leave groups of about this many words.
constexpr u32 typical_group = 24;
constexpr u32 group_threads = 256;
constexpr u32 group_slots_per_thread = 8;

/// It sorts by half a chunk if a word shares that half with fewer than this many others.
constexpr double half_key_group = 0.3;

/// The bytes that the first round compares with a pivot. Each later round doubles it.
constexpr u32 first_window = 1023;
constexpr u32 doubling_threads = 256;

/// A tie of this many words repays the search for a good pivot, unless its words are short.
constexpr u32 huge_tie = 1 << 15;
constexpr u32 longest_short_word = 64;

/// A lane compares two words alone for this many bytes. Then a team of lanes takes over, and after
/// that the whole warp.
constexpr u64 match_alone_bytes = 32;
constexpr u64 match_team_bytes = 4096;
constexpr u32 match_team_lanes = 8;

/// The dictionary is tried on tables of at least this many words, each repeated this often. A
/// smaller table would feel a failed try, so half of its sample must be repeats.
constexpr u32 dictionary_least_words = 1 << 21;
constexpr u32 dictionary_least_repeats = 16;
/// It has to stay in the L2 cache, and one thread hashes each word.
constexpr u32 dictionary_most_entries = 1 << 21;
constexpr u32 dictionary_mean_size = 64;
constexpr u32 dictionary_longest_word = 1024;
/// It gives up if a word finds no free slot in this many tries.
constexpr u32 dictionary_most_probes = 128;

/// From this many words on, a launch and a wait are small enough a price for finding out whether
/// they are in order already.
constexpr u32 presorted_least_words = 1 << 23;
constexpr u32 presorted_blocks = 1056;

}  // namespace lexrow::cuda::tuning
