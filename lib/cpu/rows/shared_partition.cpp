#include "cpu/rows/shared_partition.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>

#include "cpu/rows/tuning.hpp"

namespace lexrow::cpu::rows {
namespace {

/// Each thread partitions a slice, and then the runs on the wrong side of the boundary trade
/// places.
template <class Item>
u64 partition_together(const Subarray<Item>& subarray, Item pivot, const SortKernels<Item>& kernels,
                       base::ThreadPool& pool) {
  const u64 slices = std::min<u64>(pool.size(), subarray.count / smallest_task);
  const auto start = [&](u64 slice) {
    return slice == slices ? subarray.count : subarray.count / slices * slice;
  };
  std::vector<u64> below(slices);
  pool.for_each(slices, [&](u64 slice, unsigned /*thread*/) {
    below[slice] =
        kernels.partition(subarray.items + start(slice), start(slice + 1) - start(slice), pivot);
  });
  const u64 boundary = std::reduce(below.begin(), below.end());

  std::vector<std::span<Item>> too_early;
  std::vector<std::span<Item>> too_late;
  const auto add_run = [&](auto& runs, u64 begin, u64 end) {
    if (begin < end) runs.emplace_back(subarray.items + begin, end - begin);
  };
  for (u64 slice = 0; slice < slices; ++slice) {
    const u64 middle = start(slice) + below[slice];
    add_run(too_early, middle, std::min(start(slice + 1), boundary));
    add_run(too_late, std::max(start(slice), boundary), middle);
  }

  const auto take = [](std::vector<std::span<Item>>& runs, u64 count) {
    const std::span<Item> taken = runs.back().first(count);
    runs.back() = runs.back().subspan(count);
    if (runs.back().empty()) runs.pop_back();
    return taken;
  };
  std::vector<std::pair<std::span<Item>, std::span<Item>>> trades;
  while (!too_early.empty()) {
    const u64 count =
        std::min<u64>({too_early.back().size(), too_late.back().size(), largest_task});
    trades.emplace_back(take(too_early, count), take(too_late, count));
  }
  pool.for_each(trades.size(), [&](u64 i, unsigned /*thread*/) {
    std::ranges::swap_ranges(trades[i].first, trades[i].second);
  });
  return boundary;
}

}  // namespace

template <class Item>
std::vector<Subarray<Item>> partition_for_threads(const Subarray<Item>& row,
                                                  const SortKernels<Item>& kernels,
                                                  base::ThreadPool& pool) {
  const u64 small_enough =
      std::clamp(row.count / (subarrays_per_thread * pool.size()), smallest_task, longest_argsort);
  std::vector<Subarray<Item>> subarrays{row};
  for (u32 steps_left = row.step_limit(); steps_left > 0; --steps_left) {
    if (subarrays.empty() || subarrays.front().count <= small_enough) break;
    // Subarrays too long for one thread's share are split by all threads, and the rest by one each.
    const u64 share = std::max(row.count / pool.size(), shortest_shared_row);
    const bool together = subarrays.front().count > share;
    const u64 count = std::ranges::count_if(subarrays, [&](const Subarray<Item>& subarray) {
      return subarray.count > (together ? share : small_enough);
    });
    const u64 first_new = subarrays.size();
    subarrays.resize(first_new + count);
    const auto split_subarray = [&](u64 i, unsigned /*thread*/) {
      const Subarray<Item> subarray = subarrays[i];
      const auto [low, high] = split(subarray, [&](Item pivot) {
        return together ? partition_together(subarray, pivot, kernels, pool)
                        : kernels.partition(subarray.items, subarray.count, pivot);
      });
      subarrays[i] = low;
      subarrays[first_new + i] = high;
    };
    if (together) {
      for (u64 i = 0; i < count; ++i) split_subarray(i, 0);
    } else {
      pool.for_each(count, split_subarray);
    }
    std::erase_if(subarrays, std::not_fn(&Subarray<Item>::needs_sorting));
    std::ranges::sort(subarrays, std::greater{}, &Subarray<Item>::count);
  }
  return subarrays;
}

template std::vector<Subarray<i32>> partition_for_threads(const Subarray<i32>&,
                                                          const SortKernels<i32>&,
                                                          base::ThreadPool&);
template std::vector<Subarray<i64>> partition_for_threads(const Subarray<i64>&,
                                                          const SortKernels<i64>&,
                                                          base::ThreadPool&);

}  // namespace lexrow::cpu::rows
