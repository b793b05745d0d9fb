// The kernels that select. Each writes `batch.kept` values of each row in sorted order, or all that
// a shorter segment has.
#pragma once

#include <span>

#include "cuda/rows/batch.hpp"
#include "cuda/rows/select/tuning.hpp"
#include "cuda/rows/shape.hpp"
#include "cuda/workspace.hpp"

namespace lexrow::cuda {

/// The values that a lane holds in `select_from_short_rows`.
constexpr u32 short_row_items(u32 value_bytes) { return value_bytes == 8 ? 16 : 32; }

/// Selects the first values of rows that fit a `team` of lanes, which keeps at most 2 for each
/// lane.
void select_from_short_rows(const Batch& batch, u32 team, const Workspace& workspace);

/// The most ranks that a block finds at once: half of the items that it holds.
constexpr u32 band_size(u32 threads) { return threads * tuning::select_items / 2; }

/// How blocks share the work on longer rows. At most one of `stretches` and `bands` is above 1.
struct SelectPlan {
  u32 threads = 0;
  u32 first_rank = 0;
  /// A row is cut into equal stretches, whose results are written one after the other.
  u32 stretches = 1;
  /// The wanted ranks are cut into bands, and the block for each band reads the whole row.
  u32 bands = 1;
  /// Each thread samples the least item of this many vectors, or if that is 0, some single items.
  u32 sampled_vectors = 0;
  u32 sampled_items = 0;
};

/// A warp's queue holds less than a vector for each lane, and then all those of one step.
constexpr u32 queue_entries = 1 + tuning::vectors_in_flight;

constexpr u32 long_row_shared_bytes(u32 value_bytes, u32 threads) {
  const u32 registers = item_parts(value_bytes, sizeof(u32)) * tuning::select_items;
  return block::select_bytes(registers, threads) + threads * queue_entries * sizeof(u32);
}

/// If the input has an `order`, it holds the columns to report for its values.
void select_from_long_rows(const Batch& batch, const SelectPlan& plan, const Arrays& to,
                           const Workspace& workspace);

/// Copies the values at `ranks` from each sorted row of the batch's input to its output.
void gather_ranks(const Batch& batch, std::span<const std::size_t> ranks,
                  const Workspace& workspace);

}  // namespace lexrow::cuda
