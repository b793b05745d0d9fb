#pragma once

#include <cuda_runtime.h>

#include "base/basics.hpp"
#include "cuda/workspace.hpp"

namespace lexrow::cuda {

using u128 = __uint128_t;

constexpr u32 all_lanes = 0xFFFFFFFF;

struct Grid {
  u64 blocks = 1;
  dim3 threads{};
  u32 shared_bytes = 0;
  u32 rows = 1;  ///< Of blocks.
};

/// For `__launch_bounds__`: the wanted blocks, or as many as a multiprocessor has threads for.
LEXROW_HOST_DEVICE constexpr u32 resident_blocks(u32 threads, u32 wanted) {
#if __CUDA_ARCH__ == 750
  constexpr u32 most_threads = 1024;
#else
  constexpr u32 most_threads = 1536;
#endif
  return wanted * threads <= most_threads ? wanted : most_threads / threads;
}

/// One thread for each of `count` things.
inline Grid grid_for(u64 count, u32 threads = 256) { return {divide_up(count, threads), threads}; }

__device__ inline u64 thread_index() { return u64{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ inline u32 lane_index() { return threadIdx.x % warp_size; }

/// Into the L2 cache.
__device__ inline void prefetch(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

__device__ inline u32 bit_width(u128 number) {
  const u64 high = number >> 64;
  return high != 0 ? 128 - __clzll(high) : 64 - __clzll(static_cast<u64>(number));
}

/// The last of `count` rising starts that is not above `place`. The first one never is.
template <class Starts>
__device__ u64 last_start_up_to(const Starts& starts, u64 count, u64 place) {
  u64 found = 0;
  for (; count > 1; count -= count / 2) {
    if (starts[found + count / 2] <= place) found += count / 2;
  }
  return found;
}

template <class... Parameters, class... Arguments>
void launch(const Workspace& workspace, void (*kernel)(Parameters...), const Grid& grid,
            const Arguments&... arguments) {
  constexpr u32 shared_without_asking = 48 << 10;
  if (grid.shared_bytes > shared_without_asking) {
    // Always the device's maximum: the setting is shared with contexts on other threads.
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               workspace.shared_bytes));
  }
  const cudaLaunchConfig_t config{.gridDim = dim3(grid.blocks, grid.rows),
                                  .blockDim = grid.threads,
                                  .dynamicSmemBytes = grid.shared_bytes,
                                  .stream = workspace.stream};
  check(cudaLaunchKernelEx(&config, kernel, arguments...));
}

template <class Function>
__global__ void for_each_kernel(u64 count, Function function) {
  // Several steps a thread: blocks that move only a kilobyte are bound by their own start.
  const u64 threads = u64{gridDim.x} * blockDim.x;
  for (u64 i = thread_index(); i < count; i += threads) function(i);
}

/// Calls `function(i)` on the device for every i below `count`.
template <class Function>
void for_each(const Workspace& workspace, u64 count, const Function& function) {
  constexpr u64 most_threads = u64{1} << 23;
  const Grid grid = grid_for(count < most_threads ? count : most_threads);
  if (count > 0) launch(workspace, for_each_kernel<Function>, grid, count, function);
}

/// The most items to give one CUB call. Before CUDA 12.9, some take their count as an `int`.
constexpr u64 most_for_cub = u64{1} << 30;

/// Makes a CUB call twice: to size its temporary storage, and to run.
template <class Call>
void run_cub(const Workspace& workspace, const Call& call) {
  cudaGetLastError();  // CUB would report an error that the caller had left unread.
  std::size_t bytes = 0;
  check(call(nullptr, bytes));
  const Buffer<u8> storage = workspace.take<u8>(bytes);
  check(call(storage.data(), bytes));
}

/// CUDA's 64-bit atomics take `unsigned long long`, which is not `u64` on Linux.
using Atomic64 = unsigned long long;

}  // namespace lexrow::cuda
