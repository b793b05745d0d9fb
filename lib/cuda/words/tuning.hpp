// The tuned constants of the word sort, measured on an H100 SXM with CUDA 13.0.
#pragma once

#include "base/basics.hpp"

namespace lexrow::cuda::tuning {

/// Up to this many pairs are sorted in two launches, not by the MSD sort.
constexpr u32 few_pairs = 1 << 17;
constexpr u32 few_pairs_per_thread = 4;
/// Up to this many words take that sort by their first bytes as they are, with no alphabet.
constexpr u32 most_unpacked = 1 << 16;

/// What the MSD sort's items may take, of the scratch that a word is promised. The rest is for the
/// order, the marks, the splitters and the ties.
constexpr double item_bytes_per_word = 34.3;

/// Up to this many words, a survey would cost more than it could save. Short words, which can be
/// sorted as integers, have less to gain from one.
constexpr u32 most_unsurveyed = 3 << 17;
constexpr u32 most_unsurveyed_short = 3 << 19;
constexpr u32 longest_integer_word = 6;
/// Up to this many words of up to 4 bytes are sorted as integers unless the survey finds small
/// keys.
constexpr u32 most_surveyed_short = 1 << 24;
/// For such words, radix passes beat block sorts past this many words for each byte of the width.
constexpr u32 least_short_per_byte = 1 << 14;

/// The survey samples this many times the square root of the number of words.
constexpr u32 sample_roots = 4;
/// The alphabet's sample is larger, since each rare byte that it misses makes a tie.
constexpr u32 alphabet_roots = 16;

/// Narrower items are chosen unless they leave this many more repeats in the sample, each of which
/// stands for an eighth of the words.
constexpr u32 repeats_for_wider_item = 2;

/// From this many words on, the first partition packs them as it reads. Fewer have too few tiles to
/// hide the latency.
constexpr u32 least_packed_in_partition = 2'000'000;

/// Ties of up to this many words are finished inside a block.
constexpr u32 small_tie = 64;
/// Among few pairs a further round costs more, in launches, than ranking a larger tie does.
constexpr u32 small_tie_of_few = 192;
constexpr u32 small_tie_threads = 256;
constexpr u32 small_tie_blocks = 5;

/// The bytes that the first round compares with a pivot. Each later round doubles it.
constexpr u32 first_window = 1023;
constexpr u32 doubling_threads = 256;
/// A round of this many words waits to hear whether all equal their pivots, and then needs no sort.
constexpr u32 least_checked_round = 1 << 20;

/// A tie of this many words repays the search for a good pivot, unless its words are short.
constexpr u32 huge_tie = 1 << 12;
constexpr u32 longest_short_word = 64;

/// A lane compares two words alone for this many bytes. Then a team of lanes takes over, and after
/// that the whole warp. Words that can match for only so many bytes need no team.
constexpr u64 match_alone_bytes = 32;
constexpr u64 match_alone_whole = 192;
constexpr u64 match_team_bytes = 4096;
constexpr u32 match_team_lanes = 8;

/// The dictionary is tried on tables of at least this many words, each repeated this often, if half
/// of the sample are repeats. On fewer words, the MSD sort is as fast.
constexpr u32 dictionary_least_words = 1 << 23;
constexpr u32 dictionary_least_repeats = 16;
/// It has to stay in the L2 cache, and one thread hashes each word.
constexpr u32 dictionary_most_entries = 1 << 21;
constexpr u32 dictionary_mean_size = 64;
constexpr u32 dictionary_longest_word = 1024;
/// It gives up if a word finds no free slot in this many tries.
constexpr u32 dictionary_most_probes = 128;

/// From this many words on, ranks are sorted back to their positions, since scattered writes would
/// miss the L2 cache.
constexpr u32 least_sorted_ranks = 1 << 23;

/// From this many words on, a launch and a wait are small enough a price for finding out whether
/// they are in order already.
constexpr u32 presorted_least_words = 1 << 23;
constexpr u32 presorted_blocks = 1056;

}  // namespace lexrow::cuda::tuning
