#pragma once

#include "cuda/words/outputs.hpp"

namespace lexrow::cuda {

/// Whether `write_ranks_in_order` is faster than writing each rank to its word's position.
bool sorting_beats_scattering(const Ranking& ranking);

/// Sorts the ranks by their words' positions, so that they are written in order. `is_first` has a 1
/// for each place that starts a run of equal words, and one more entry.
void write_ranks_in_order(const Ranking& ranking, const u8* is_first, jobs::Indices ranks,
                          const Workspace& workspace);

}  // namespace lexrow::cuda
