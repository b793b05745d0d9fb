#include "cuda/rows/select/plan.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "cuda/rows/full_sort.hpp"
#include "cuda/rows/scratch_rows.hpp"
#include "cuda/rows/select/kernels.hpp"
#include "cuda/rows/shape.hpp"

namespace lexrow::cuda {
namespace {

/// Items hold 32-bit columns.
bool fits_items(const Batch& batch) { return batch.columns < std::numeric_limits<u32>::max(); }

u64 largest_block(const Batch& batch, const Workspace& workspace) {
  u32 threads = 1024;
  while (long_row_shared_bytes(batch.value_bytes(), threads) > workspace.shared_bytes) threads /= 2;
  return threads;
}

/// The lanes that select from each row, or 0 if the rows do not suit that.
u32 short_row_team(const Batch& batch) {
  const u64 team = std::bit_ceil(std::max(
      divide_up(batch.columns, short_row_items(batch.value_bytes())), divide_up(batch.kept, 2)));
  const bool pays = batch.columns >= batch.kept * tuning::short_values_per_kept &&
                    batch.columns >= team * tuning::short_values_per_lane &&
                    batch.columns > warp_size;
  return team <= warp_size && pays ? team : 0;
}

SelectPlan plan_top(const Batch& batch, const Workspace& workspace) {
  // A block needs room for the items that pass a cautious threshold.
  const u64 most = largest_block(batch, workspace);
  const u64 passing =
      batch.kept * tuning::room_for_ten_kept / 10 +
      std::min<u64>(batch.columns / tuning::values_per_dense_sample, tuning::spare_room);
  const u64 room = std::max(passing, 2 * batch.kept);
  u64 threads =
      std::clamp<u64>(std::bit_ceil(divide_up(room, tuning::select_items)), warp_size, most);

  // Few rows get larger blocks, and then several blocks each.
  const u64 per_row = std::min(tuning::resident_threads / batch.rows,
                               batch.columns / tuning::values_per_top_thread);
  threads = std::clamp<u64>(std::bit_floor(per_row), threads, most);
  const u64 stretch_bytes = batch.rows * batch.kept * ScratchRows::bytes_per_value(batch);
  const u64 stretches =
      std::min({per_row / threads, batch.columns / (batch.kept * tuning::values_per_kept),
                workspace.scratch.available() / 2 / stretch_bytes});
  SelectPlan plan{.threads = static_cast<u32>(threads),
                  .stretches = static_cast<u32>(stretches > 2 ? stretches : 1),
                  .sampled_items = 2};

  // A block with little room to spare takes a denser sample. But a thread's least item says little
  // once it is likely to be among those wanted.
  const bool tight = band_size(threads) < 2 * batch.kept;
  const u64 per_sampled = tight ? tuning::values_per_dense_sample : tuning::values_per_sample;
  const u64 size = batch.columns / plan.stretches;
  const u64 width = 16 / batch.value_bytes();
  plan.sampled_vectors =
      std::min(divide_up(size, per_sampled * threads * width), size / (4 * batch.kept * width));
  return plan;
}

/// Selects from stretches of each row, and then from their results. Those lie in the order of their
/// stretches, so ties still go to the lowest column.
// NOLINTNEXTLINE(misc-no-recursion): each step leaves far fewer values.
void select_top(const Batch& batch, const Workspace& workspace) {
  const SelectPlan plan = plan_top(batch, workspace);
  if (plan.stretches == 1) return select_from_long_rows(batch, plan, batch.output, workspace);

  const ScratchRows candidates(batch, batch.rows, plan.stretches * batch.kept, workspace);
  select_from_long_rows(batch, plan, candidates.arrays(), workspace);
  Batch rest = batch;
  rest.offsets = {};
  rest.input = candidates.arrays();
  rest.columns = rest.input.values_stride;
  select_top(rest, workspace);
}

/// Finds `batch.kept` ranks from `first_rank` on, with no scratch.
void select_ranks(const Batch& batch, u64 first_rank, const Workspace& workspace) {
  const u64 most = largest_block(batch, workspace);
  const u64 wanted = std::max(batch.columns / tuning::values_per_rank_thread, batch.kept);
  const u64 threads =
      std::clamp(std::bit_ceil(wanted), std::min(tuning::least_rank_threads, most), most);
  const SelectPlan plan{
      .threads = static_cast<u32>(threads),
      .first_rank = static_cast<u32>(first_rank),
      .bands = static_cast<u32>(divide_up(batch.kept, band_size(threads))),
      .sampled_items = static_cast<u32>(std::clamp<u64>(
          batch.columns / tuning::values_per_dense_sample / threads, 1, tuning::select_items))};
  select_from_long_rows(batch, plan, batch.output, workspace);
}

/// Calls `function(first, count)` for each run of ranks that rise by one.
template <class Function>
void for_each_run(std::span<const std::size_t> ranks, const Function& function) {
  for (u64 first = 0, end = 1; first < ranks.size(); first = end++) {
    while (end < ranks.size() && ranks[end] == ranks[end - 1] + 1) ++end;
    function(first, end - first);
  }
}

/// Sorts the first `all.kept` values of some rows at a time into scratch, and picks from those.
void sort_and_gather(const Batch& all, std::span<const std::size_t> ranks,
                     const Workspace& workspace) {
  const u64 row_bytes = all.kept * all.value_bytes() + least_sort_scratch(all, workspace);
  const u64 fitting =
      std::min(tuning::scratch_batch / all.kept, workspace.scratch.available() / row_bytes);
  const u64 rows = std::clamp<u64>(fitting, 1, all.rows);
  const ScratchRows sorted(all, rows, all.kept, workspace);
  for (u64 first = 0; first < all.rows; first += rows) {
    Batch sort = all.slice(first, rows);
    Batch gather = sort;
    sort.output = gather.input = sorted.arrays();
    write_top(sort, workspace);
    gather_ranks(gather, ranks, workspace);
  }
}

}  // namespace

void write_top(const Batch& batch, const Workspace& workspace) {
  if (const u32 team = short_row_team(batch)) return select_from_short_rows(batch, team, workspace);
  if (batch.columns >= batch.kept * tuning::values_per_kept &&
      batch.columns >= tuning::shortest_streamed_row && fits_items(batch)) {
    if (batch.kept <= band_size(largest_block(batch, workspace)))
      return select_top(batch, workspace);
    if (least_sort_scratch(batch, workspace) > workspace.scratch.available()) {
      return select_ranks(batch, 0, workspace);
    }
  }
  sort_whole_rows(batch, workspace);
}

void write_ranks(const Batch& batch, std::span<const std::size_t> ranks,
                 const Workspace& workspace) {
  Batch top = batch;
  top.kept = std::min(round_up(std::ranges::max(ranks) + 1, 4), batch.columns);
  u64 runs = 0;
  for_each_run(ranks, [&](u64 /*first*/, u64 /*count*/) { ++runs; });
  const bool faster = runs <= tuning::most_selected_ranks && ranks.size() <= warp_size &&
                      top.kept > band_size(largest_block(batch, workspace)) &&
                      batch.columns >= tuning::shortest_ranked_row &&
                      batch.rows >= tuning::fewest_ranked_rows;
  const bool sort_fits = top.kept * batch.value_bytes() + least_sort_scratch(top, workspace) <=
                         workspace.scratch.available();
  if (!fits_items(batch) || (sort_fits && !faster)) return sort_and_gather(top, ranks, workspace);

  for_each_run(ranks, [&](u64 first, u64 count) {
    Batch run = batch;
    run.kept = count;
    run.output.values += first * batch.value_bytes();
    select_ranks(run, ranks[first], workspace);
  });
}

}  // namespace lexrow::cuda
