#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <type_traits>
#include <utility>

#include <cub/block/block_reduce.cuh>

#include "columns/rows.hpp"
#include "cuda/launch.cuh"
#include "cuda/words/sort_words.hpp"

namespace lexrow::cuda {

constexpr u32 primitive_threads = 512;

/// Each block reports its sum straight to host memory.
template <class Function, class T>
__global__ __launch_bounds__(primitive_threads) void sum_kernel(u64 count, Function function,
                                                                T* sums) {
  T total{};
#pragma unroll 8
  for (u64 i = thread_index(); i < count; i += u64{gridDim.x} * blockDim.x) {
    total = total + function(i);
  }
  using BlockReduce = cub::BlockReduce<T, primitive_threads>;
  __shared__ typename BlockReduce::TempStorage storage;
  total = BlockReduce(storage).Reduce(total, [](const T& a, const T& b) { return a + b; });
  if (threadIdx.x == 0) sums[blockIdx.x] = total;
}

/// `from_end` is how far from the end the first find lies, so that it can start as 0. All threads
/// share that one address, so they look at it only now and then.
template <class Predicate>
__global__ void find_first_kernel(u64 begin, u64 end, u64 count, Predicate holds,
                                  Atomic64* from_end) {
  const auto is_late = [=](u64 i) { return i >= count - __ldcv(from_end); };
  u32 step = 0;
  for (u64 i = begin + thread_index(); i < end; i += u64{gridDim.x} * blockDim.x) {
    if (step++ % 16 == 0 && is_late(i)) return;
    if (!holds(i)) continue;
    if (!is_late(i)) atomicMax(from_end, count - i);
    return;
  }
}

template <class Predicate>
__global__ void filter_kernel(u64 count, Predicate holds, u64* found, u64 capacity,
                              Atomic64* total) {
  for (u64 i = thread_index(); i < count; i += u64{gridDim.x} * blockDim.x) {
    if (!holds(i)) continue;
    if (const u64 slot = atomicAdd(total, 1); slot < capacity) found[slot] = i;
  }
}

/// The loops that the algorithms of lib/columns are written in, as cpu/primitives.hpp describes
/// them. Those that return a value wait for the stream.
struct Primitives {
  static constexpr bool counts_small_keys = false;
  static constexpr u64 merge_tile_size = 16;
  static constexpr u64 most_cached_rows = 1 << 22;
  static constexpr u64 probe_tile_size = 1;

  const Workspace& workspace;

  [[nodiscard]] base::Scratch& scratch() const { return workspace.scratch; }

  jobs::WordResult sort(const jobs::WordJob& job) const { return sort_words(job, workspace); }

  /// CUDA has read pageable memory by the time that a copy from it returns.
  template <class T>
  [[nodiscard]] Buffer<T> upload(std::span<const T> values) const {
    Buffer<T> copy = workspace.take<T>(values.size());
    workspace.copy(copy.data(), values.data(), values.size_bytes());
    return copy;
  }

  template <class Function>
  void for_each(u64 count, const Function& function, u64 /*weight*/ = 1) const {
    cuda::for_each(workspace, count, function);
  }

  template <class Function, class T = std::invoke_result_t<Function, u64>>
  [[nodiscard]] T sum(u64 count, const Function& function) const {
    const Grid grid = striding_grid(count);
    static_assert(most_blocks * sizeof(T) <= Workspace::mailbox_bytes);
    T* const sums = reinterpret_cast<T*>(workspace.mailbox);
    launch(workspace, sum_kernel<Function, T>, grid, count, function, sums);
    workspace.wait();
    return std::accumulate(sums, sums + grid.blocks, T{});
  }

  template <class Predicate>
  [[nodiscard]] u64 find_first(u64 count, const Predicate& holds) const {
    const auto from_end = workspace.take_zeroed<Atomic64>(1);
    // One block goes first. After a find there, as in any shuffled table, the others just leave.
    const u64 opening = std::min<u64>(count, primitive_threads);
    for (const auto& [begin, end] : {std::pair{u64{0}, opening}, std::pair{opening, count}}) {
      if (begin == end) continue;
      launch(workspace, find_first_kernel<Predicate>, striding_grid(end - begin), begin, end, count,
             holds, from_end.data());
    }
    return count - workspace.fetch(from_end.data());
  }

  template <class Predicate>
  [[nodiscard]] u64 filter(u64 count, std::span<u64> found, const Predicate& holds) const {
    const auto counter = workspace.take_zeroed<Atomic64>(1);
    launch(workspace, filter_kernel<Predicate>, striding_grid(count), count, holds, found.data(),
           found.size(), counter.data());
    const u64 total = workspace.fetch(counter.data());
    if (total == 0 || total > found.size()) return total;
    columns::sort_of(Type::uint64, found.data(), total).run(workspace);
    return total;
  }

 private:
  /// Six for each multiprocessor of an H100, of which two or three run at a time.
  static constexpr u64 most_blocks = 792;

  static Grid striding_grid(u64 count) {
    return {std::clamp<u64>(divide_up(count, primitive_threads), 1, most_blocks),
            primitive_threads};
  }
};

}  // namespace lexrow::cuda
