// The tuned constants of selection, measured on an H100 SXM with CUDA 13.0.
#pragma once

#include "cuda/rows/tuning.hpp"

namespace lexrow::cuda::tuning {

/// A team of lanes selects from a short row if the row has this many values for each that is kept,
/// and for each lane.
constexpr u32 short_values_per_kept = 6;
constexpr u32 short_values_per_lane = 12;

/// A block selects from a longer row if the row has this many values for each that is kept.
constexpr u32 shortest_streamed_row = 1025;
constexpr u32 values_per_kept = 8;
/// It has room for this many items for every ten that are kept, and up to this many more.
constexpr u32 room_for_ten_kept = 17;
constexpr u32 spare_room = 512;
/// Its sample takes one value in so many, in runs of this many vectors.
constexpr u32 values_per_sample = 32;
constexpr u32 values_per_dense_sample = 16;
constexpr u32 sampled_run = 4;
/// The vectors that a thread loads before it looks at the first.
constexpr u32 vectors_in_flight = 4;
/// The threads that fill the GPU, and the fewest values for which another thread is worth having.
constexpr u64 resident_threads = 132 * 1024;
constexpr u32 values_per_top_thread = 128;
constexpr u32 values_per_rank_thread = 64;
constexpr u64 least_rank_threads = 512;

/// Up to this many separate ranks are selected one by one, from rows at least this long. Otherwise
/// sorting is faster. So it is for fewer rows than this, which would leave the GPU idle.
constexpr u32 most_selected_ranks = 2;
constexpr u64 shortest_ranked_row = 16384;
constexpr u64 fewest_ranked_rows = 8;

}  // namespace lexrow::cuda::tuning
