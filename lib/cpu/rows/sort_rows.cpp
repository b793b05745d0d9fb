// The CPU row sort. A sorting network sorts one short row in each lane of a vector (simd/), and
// quicksort cuts longer rows into leaves for it (item_sorter.hpp). Threads take ranges of rows
// (range_sorter.hpp), or share a row that is too long for one of them (shared_row.hpp).
// Long rows of small keys are counted instead (counting.hpp).
#include "cpu/rows/sort_rows.hpp"

#include <algorithm>

#include "core/number_keys.hpp"
#include "cpu/rows/counting.hpp"
#include "cpu/rows/crew.hpp"
#include "cpu/rows/plan.hpp"
#include "cpu/rows/range_sorter.hpp"
#include "cpu/rows/row_coder.hpp"
#include "cpu/rows/shared_row.hpp"
#include "cpu/rows/tuning.hpp"

namespace lexrow::cpu {
namespace rows {
namespace {

constexpr u64 tasks_per_thread = 8;

template <class Key, class Item>
void sort_shared_rows(const core::RowJob& job, const Plan& plan, const RowCoder<Key, Item>& coder,
                      const Workspace& workspace) {
  const auto buffer = workspace.scratch.take<Item>(plan.items_in_output ? 0 : plan.longest);
  for (u64 index = 0; index < job.rows; ++index) {
    const Row row = row_of<Key>(job, index);
    if (row.length < plan.shared_length) continue;
    Item* items = plan.items_in_output ? reinterpret_cast<Item*>(row.output) : buffer.data();
    sort_shared_row(row, items, coder, workspace);
  }
}

template <class Key, class Item>
void sort_unshared_rows(const core::RowJob& job, const Plan& plan, const RowCoder<Key, Item>& coder,
                        const Workspace& workspace) {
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
void sort_as_items(const core::RowJob& job, const Plan& plan, const Workspace& workspace) {
  const RowCoder<Key, Item> coder(job, workspace.instruction_set);
  if (plan.longest >= plan.shared_length) sort_shared_rows(job, plan, coder, workspace);
  if (plan.longest_unshared > 0) sort_unshared_rows(job, plan, coder, workspace);
}

}  // namespace
}  // namespace rows

void sort_rows(const core::RowJob& job, const Workspace& workspace) {
  if (rows::suits_counting(job, workspace.pool.size()))
    return rows::sort_by_counting(job, workspace);
  const rows::Plan plan = rows::make_plan(job, workspace.pool.size());
  core::with_key_type(job.type, [&]<class Key>(Key) {
    if (plan.item_bytes == 4) return rows::sort_as_items<Key, rows::i32>(job, plan, workspace);
    rows::sort_as_items<Key, rows::i64>(job, plan, workspace);
  });
}

}  // namespace lexrow::cpu
