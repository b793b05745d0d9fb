// A row that fits a block is sorted in registers. A longer one is sorted in tiles, which are then
// merged eight at a time. A few huge rows take the MSD sort, one after another.
#include "cuda/rows/full_sort.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include <lexrow/error.hpp>

#include "cuda/rows/merge_runs.hpp"
#include "cuda/rows/msd_rows.hpp"
#include "cuda/rows/radix_rows.hpp"
#include "cuda/rows/scratch_rows.hpp"
#include "cuda/rows/sort_tiles.hpp"

namespace lexrow::cuda {
namespace {

u32 parts_of(const Batch& batch) {
  return item_parts(batch.value_bytes(), batch.indexed() ? tile_index_bytes : 0);
}

void sort_each_tile(const Batch& batch, u32 tile_size, const Arrays& to,
                    const Workspace& workspace) {
  const bool dense = !batch.offsets && batch.input.values_stride == batch.columns;
  const Shape shape = shape_for(tile_size, parts_of(batch), dense);
  jobs::with_key_type(
      batch.type, [&]<class Key>(Key) { sort_tiles<Key>(batch, tile_size, shape, to, workspace); });
}

struct MergePlan {
  u32 tile_size;
  u32 levels;  ///< Of two-way merges.
  u32 passes;
  u64 stride;     ///< Of the scratch.
  u64 row_bytes;  ///< Of scratch, with an allowance for the cuts of a merge.

  MergePlan(const Batch& batch, const Workspace& workspace) {
    const u64 tiles =
        divide_up(batch.columns, longest_tile(parts_of(batch), workspace.shared_bytes));
    tile_size = round_up(divide_up(batch.columns, tiles), 32);
    levels = std::bit_width(tiles - 1);
    passes = divide_up(levels, tuning::merge_levels);
    stride = round_up(batch.columns, 4);
    row_bytes = std::min(passes, 2U) * (stride * ScratchRows::bytes_per_value(batch) + stride / 16);
  }
};

void sort_and_merge(const Batch& all, const MergePlan& plan, const Workspace& workspace) {
  const u64 fitting =
      std::min(tuning::scratch_batch / plan.stride, workspace.scratch.available() / plan.row_bytes);
  const u64 rows = divide_up(all.rows, divide_up(all.rows, std::max<u64>(fitting, 1)));
  const ScratchRows even(all, rows, plan.stride, workspace);
  const ScratchRows odd(all, plan.passes > 1 ? rows : 0, plan.stride, workspace);

  for (u64 first = 0; first < all.rows; first += rows) {
    const Batch batch = all.slice(first, rows);
    Arrays from = even.arrays();
    Arrays to = odd.arrays();
    sort_each_tile(batch, plan.tile_size, from, workspace);
    for (u32 pass = 0, done = 0; pass < plan.passes; ++pass, std::swap(from, to)) {
      const u32 levels = divide_up(plan.levels - done, plan.passes - pass);
      const Arrays& target = pass + 1 == plan.passes ? batch.output : to;
      merge_runs(batch, u64{plan.tile_size} << done, levels, from, target, workspace);
      done += levels;
    }
  }
}

/// Whether a row fits the scratch, and a sort that takes it alone. The MSD sort has no item for
/// bare 64-bit keys.
bool can_sort_alone(const Batch& batch, const Workspace& workspace) {
  return !batch.offsets && (batch.indexed() || batch.value_bytes() <= 4) &&
         batch.columns <= std::numeric_limits<u32>::max() &&
         lone_row_scratch(batch) + (64 << 10) <= workspace.scratch.available();
}

}  // namespace

u64 least_sort_scratch(const Batch& batch, const Workspace& workspace) {
  return MergePlan(batch, workspace).row_bytes;
}

void sort_whole_rows(const Batch& batch, const Workspace& workspace) {
  const MergePlan plan(batch, workspace);
  if (plan.passes == 0) return sort_each_tile(batch, batch.columns, batch.output, workspace);
  if (batch.indexed() && batch.columns > std::numeric_limits<u32>::max()) {
    throw Error(ErrorCode::out_of_memory, "one GPU argsorts rows of fewer than 2^32 values");
  }
  const u32 most_passes = batch.rows == 1 ? tuning::most_passes_of_one_row : tuning::most_passes;
  if (plan.passes <= most_passes || !can_sort_alone(batch, workspace)) {
    return sort_and_merge(batch, plan, workspace);
  }
  const auto sort_row = batch.value_bytes() <= 2 ? radix_sort_row : msd_sort_row;
  for (u64 row = 0; row < batch.rows; ++row) sort_row(batch.slice(row, 1), workspace);
}

}  // namespace lexrow::cuda
