#include "cpu/rows/shared_partition.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>

#include "cpu/rows/tuning.hpp"

namespace lexrow::cpu::rows {
namespace {

constexpr u64 pieces_per_thread = 4;

/// Each thread partitions a slice, and then the runs on the wrong side of the boundary trade
/// places.
template <class Item>
u64 partition_together(const Piece<Item>& piece, Item pivot, const SortKernels<Item>& kernels,
                       core::ThreadPool& pool) {
  const u64 slices = std::min<u64>(pool.size(), piece.count / smallest_task);
  const auto start = [&](u64 slice) {
    return slice == slices ? piece.count : piece.count / slices * slice;
  };
  std::vector<u64> below(slices);
  pool.for_each(slices, [&](u64 slice, unsigned /*thread*/) {
    below[slice] =
        kernels.partition(piece.items + start(slice), start(slice + 1) - start(slice), pivot);
  });
  const u64 boundary = std::reduce(below.begin(), below.end());

  std::vector<std::span<Item>> too_early;
  std::vector<std::span<Item>> too_late;
  const auto add_run = [&](auto& runs, u64 begin, u64 end) {
    if (begin < end) runs.emplace_back(piece.items + begin, end - begin);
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
std::vector<Piece<Item>> partition_for_threads(const Piece<Item>& row,
                                               const SortKernels<Item>& kernels,
                                               core::ThreadPool& pool) {
  const u64 small_enough = std::max(row.count / (pieces_per_thread * pool.size()), smallest_task);
  std::vector<Piece<Item>> pieces{row};
  for (u32 steps_left = row.step_limit(); steps_left > 0; --steps_left) {
    if (pieces.empty() || pieces.front().count <= small_enough) break;
    // Pieces too long for one thread's share are split by all threads, and the rest by one each.
    const u64 share = std::max(row.count / pool.size(), shortest_shared_row);
    const bool together = pieces.front().count > share;
    const u64 count = std::ranges::count_if(pieces, [&](const Piece<Item>& piece) {
      return piece.count > (together ? share : small_enough);
    });
    const u64 first_new = pieces.size();
    pieces.resize(first_new + count);
    const auto split_piece = [&](u64 i, unsigned /*thread*/) {
      const Piece<Item> piece = pieces[i];
      const auto [low, high] = split(piece, [&](Item pivot) {
        return together ? partition_together(piece, pivot, kernels, pool)
                        : kernels.partition(piece.items, piece.count, pivot);
      });
      pieces[i] = low;
      pieces[first_new + i] = high;
    };
    if (together) {
      for (u64 i = 0; i < count; ++i) split_piece(i, 0);
    } else {
      pool.for_each(count, split_piece);
    }
    std::erase_if(pieces, std::not_fn(&Piece<Item>::needs_sorting));
    std::ranges::sort(pieces, std::greater{}, &Piece<Item>::count);
  }
  return pieces;
}

template std::vector<Piece<i32>> partition_for_threads(const Piece<i32>&, const SortKernels<i32>&,
                                                       core::ThreadPool&);
template std::vector<Piece<i64>> partition_for_threads(const Piece<i64>&, const SortKernels<i64>&,
                                                       core::ThreadPool&);

}  // namespace lexrow::cpu::rows
