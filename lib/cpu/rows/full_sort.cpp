// A sorting network sorts one short row in each lane of a vector (simd/), and
// quicksort cuts longer rows into leaves for it (item_sorter.hpp). Threads take ranges of rows
// (range_sorter.hpp), or share a row that is too long for one of them (shared_row.hpp).
// Long rows of small keys are counted instead (counting.hpp).
#include "cpu/rows/full_sort.hpp"

#include <algorithm>
#include <span>

#include "cpu/rows/counting.hpp"
#include "cpu/rows/plan.hpp"
#include "cpu/rows/range_sorter.hpp"
#include "cpu/rows/row_coder.hpp"
#include "cpu/rows/shared_row.hpp"
#include "cpu/rows/tuning.hpp"
#include "cpu/team.hpp"
#include "jobs/number_keys.hpp"

namespace lexrow::cpu::rows {
namespace {

template <class Key, class Item>
void sort_shared_rows(const jobs::RowJob& job, const RowPlan& plan,
                      const RowCoder<Key, Item>& coder, const HostWorkspace& workspace) {
  const auto buffer = workspace.scratch.take<Item>(plan.items_in_output ? 0 : plan.longest);
  for (u64 index = 0; index < job.rows; ++index) {
    const Row row = row_of<Key>(job, index);
    if (row.length < plan.shared_length) continue;
    Item* items = plan.items_in_output ? reinterpret_cast<Item*>(row.output) : buffer.data();
    sort_shared_row(row, items, coder, workspace);
  }
}

template <class Key, class Item>
void sort_unshared_rows(const jobs::RowJob& job, const RowPlan& plan,
                        const RowCoder<Key, Item>& coder, const HostWorkspace& workspace) {
  using Sorter = RangeSorter<Key, Item>;
  const u64 lanes = coder.kernels().sort.lanes;
  const u64 batch = std::max(lanes, coder.kernels().value_lanes) * plan.batch_columns;
  const u64 share = plan.values / (tasks_per_thread * workspace.pool.size());
  const u64 task =
      round_up(std::clamp(share, smallest_task, largest_task), std::max<u64>(batch, 1));
  for_each_with_state(
      workspace, divide_up(plan.values, task), Sorter::scratch_bytes(plan, lanes),
      [&] { return Sorter(job, plan, coder, workspace.scratch); },
      [&](Sorter& sorter, u64 i) {
        sorter.sort(first_row_from(job, i * task), first_row_from(job, (i + 1) * task));
      });
}

template <class Key, class Item>
void sort_as_items(const jobs::RowJob& job, const RowPlan& plan, const HostWorkspace& workspace) {
  const RowCoder<Key, Item> coder(job, workspace.instruction_set);
  if (plan.longest >= plan.shared_length) sort_shared_rows(job, plan, coder, workspace);
  if (plan.longest_unshared > 0) sort_unshared_rows(job, plan, coder, workspace);
}

/// Sorts floats in place as the signed integers that have their bits. That spares the two trips
/// through memory that encode and decode them, and leaves at most a few runs to put right.
template <class Key, class Item>
void sort_as_integers(const jobs::RowJob& job, const RowPlan& plan,
                      const HostWorkspace& workspace) {
  jobs::RowJob integers = job;
  integers.type = sizeof(Key) == 4 ? Type::int32 : Type::int64;
  integers.descending = false;
  sort_as_items<Key, Item>(integers, plan, workspace);

  const jobs::KeyCodec<Key> codec(job.type, job.descending, job.nan_first);
  workspace.pool.for_each(job.rows, [&](u64 index, unsigned /*thread*/) {
    const std::span row(reinterpret_cast<Item*>(row_of<Key>(job, index).output), job.columns);
    // Negative floats rise as their bits fall.
    std::reverse(row.begin(), std::ranges::lower_bound(row, 0));
    if (job.descending) std::ranges::reverse(row);
    // The NaNs of one sign are still at the wrong end.
    const Key first = codec.encode(row.front());
    const auto not_wrapped = [&](Item bits) { return codec.encode(bits) >= first; };
    std::ranges::rotate(row, std::ranges::partition_point(row, not_wrapped));
  });
}

bool suits_integers(const jobs::RowJob& job, const RowPlan& plan) {
  return jobs::mantissa_bits(job.type) > 0 && plan.items_in_output && job.output == job.input &&
         !job.offsets && job.columns >= shortest_row_sorted_as_integers &&
         job.columns < plan.shared_length;
}

}  // namespace

void sort_whole_rows(const jobs::RowJob& job, const HostWorkspace& workspace) {
  if (suits_counting(job, workspace.pool.size())) return sort_by_counting(job, workspace);
  const RowPlan plan = make_plan(job, workspace.pool.size());
  if (suits_integers(job, plan)) {
    return (plan.item_bytes == 4 ? sort_as_integers<u32, i32>
                                 : sort_as_integers<u64, i64>)(job, plan, workspace);
  }
  jobs::with_key_type(job.type, [&]<class Key>(Key) {
    if (plan.item_bytes == 4) return sort_as_items<Key, i32>(job, plan, workspace);
    sort_as_items<Key, i64>(job, plan, workspace);
  });
}

}  // namespace lexrow::cpu::rows
