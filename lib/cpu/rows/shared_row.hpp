// Sorts one long row on all threads.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "cpu/rows/item_sorter.hpp"
#include "cpu/rows/row_coder.hpp"
#include "cpu/rows/shared_partition.hpp"
#include "cpu/rows/tuning.hpp"
#include "cpu/team.hpp"
#include "cpu/workspace.hpp"

namespace lexrow::cpu::rows {

template <class Key, class Item>
Packing<Key> shared_packing(const Row& row, const RowCoder<Key, Item>& coder,
                            base::ThreadPool& pool) {
  if (!row.order) return {};
  std::vector<KeyRange<Key>> ranges(divide_up(row.length, largest_task));
  pool.for_ranges(row.length, largest_task, [&](u64 begin, u64 end, unsigned /*thread*/) {
    ranges[begin / largest_task] = coder.key_range(row, begin, end);
  });
  KeyRange<Key> all = ranges.front();
  for (const auto [least, most] : ranges)
    all = {std::min(all.least, least), std::max(all.most, most)};
  return coder.packing(row, all);
}

/// Cuts sorted items into tasks, never inside a run of ties.
template <class Key, class Item>
std::vector<std::span<Item>> cut_between_ties(const Row& row, std::span<Item> items) {
  std::vector<std::span<Item>> parts;
  while (!items.empty()) {
    const Item last =
        RowCoder<Key, Item>::last_tie(row, items[std::min(largest_task, items.size() - 1)]);
    const auto end = std::ranges::partition_point(items, [&](Item item) { return item <= last; });
    parts.emplace_back(items.begin(), end);
    items = {end, items.end()};
  }
  return parts;
}

template <class Key, class Item>
void sort_shared_row(const Row& row, Item* items, const RowCoder<Key, Item>& coder,
                     const HostWorkspace& workspace) {
  base::ThreadPool& pool = workspace.pool;
  const SortKernels<Item>& kernels = coder.kernels().sort;
  const u64 sorter_bytes = ItemSorter<Item>::scratch_bytes(kernels.lanes, row.length, 0);
  const auto make_sorter = [&] {
    return ItemSorter<Item>(kernels, workspace.scratch, row.length, 0);
  };
  make_sorter();  // If none fits the memory limit, fail before items overwrite the row.

  const Packing<Key> packing = shared_packing(row, coder, pool);
  // A row that is half items and half values could not be restored.
  const auto convert = [&](u64 count, const auto& convert_range) {
    const base::ThreadPool::Uncancellable whole(pool);
    pool.for_ranges(count, smallest_task, convert_range);
  };
  convert(row.length, [&](u64 begin, u64 end, unsigned /*thread*/) {
    coder.make_items(row, packing, begin, end, items);
  });

  try {
    const auto subarrays = partition_for_threads(coder.to_sort(row, items), kernels, pool);
    for_each_with_state(workspace, subarrays.size(), sorter_bytes, make_sorter,
                        [&](ItemSorter<Item>& sorter, u64 i) {
                          sorter.add(subarrays[i]);
                          sorter.finish();
                        });

    if (packing.dropped_bits > 0) {
      const auto parts = cut_between_ties<Key>(row, coder.contenders(row, items));
      for_each_with_state(
          workspace, parts.size(), sorter_bytes, make_sorter,
          [&](ItemSorter<Item>& sorter, u64 i) { coder.settle_ties(row, parts[i], sorter); });
    }

    convert(row.kept, [&](u64 begin, u64 end, unsigned /*thread*/) {
      coder.write_results(row, items, begin, end);
    });
  } catch (...) {
    // Items in the output may be the only copy of the row's values.
    if (static_cast<void*>(items) == row.output) coder.write_results(row, items, 0, row.length);
    throw;
  }
}

}  // namespace lexrow::cpu::rows
