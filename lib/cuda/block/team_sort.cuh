// A bitonic sort by a team of threads, from one thread up to a whole block. Each thread holds N
// items in registers, and ends with the N that follow those of the thread before it.
//
// The team's size is a run-time value, so one instantiation serves every size. It is not stable:
// items that need it carry their index in the low bits.
#pragma once

#include <utility>

#include "cuda/block/item.cuh"
#include "cuda/block/network.hpp"
#include "cuda/block/shared_layout.hpp"
#include "cuda/launch.cuh"
#include "cuda/tuning.hpp"

namespace lexrow::cuda::block {

template <int N, bool Bitonic>
struct RegisterNetwork {
  static constexpr Network network = Bitonic ? bitonic_network(N) : sorting_network(N);

  template <int I>
  static constexpr int low = network.comparators[I].low;
  template <int I>
  static constexpr int high = network.comparators[I].high;

  template <int Parts, int... I>
  __device__ static void run(Item<Parts> (&items)[N], std::integer_sequence<int, I...> /*steps*/) {
    (order<(I % 8 < tuning::multiplier_eighths)>(items[low<I>], items[high<I>]), ...);
  }

  template <int Parts>
  __device__ static void run(Item<Parts> (&items)[N]) {
    run(items, std::make_integer_sequence<int, network.size>{});
  }
};

template <int Parts>
__device__ Item<Parts> shuffle_xor(Item<Parts> item, u32 mask) {
#pragma unroll
  for (u32& part : item.part) part = __shfl_xor_sync(all_lanes, part, mask);
  return item;
}

/// One level of comparators between this thread and the one whose index differs by `mask`, in the
/// same warp. A mirrored level pairs the first item with the other thread's last.
template <bool Mirrored, int Parts, int N>
__device__ void exchange_in_warp(Item<Parts> (&items)[N], u32 mask) {
  const bool smaller = threadIdx.x < (threadIdx.x ^ mask);
#pragma unroll
  for (int i = 0; i < N / 2; ++i) {
    const Item<Parts> front = shuffle_xor(items[i], mask);
    const Item<Parts> back = shuffle_xor(items[N - 1 - i], mask);
    keep(smaller, items[i], Mirrored ? back : front);
    keep(smaller, items[N - 1 - i], Mirrored ? front : back);
  }
}

/// The same between warps, four registers at a time through shared memory.
template <bool Mirrored, int Parts, int N>
__device__ void exchange_in_block(Item<Parts> (&items)[N], u32 mask, uint4* shared) {
  constexpr u32 pitch = shared_pitch(Parts * N);
  uint4* mine = shared + threadIdx.x * pitch;
  const uint4* theirs = shared + (threadIdx.x ^ mask) * pitch;
#pragma unroll
  for (int i = 0; i < N; i += 4) {
#pragma unroll
    for (int p = 0; p < Parts; ++p) {
      mine[i / 4 * Parts + p] = {items[i].part[p], items[i + 1].part[p], items[i + 2].part[p],
                                 items[i + 3].part[p]};
    }
  }
  __syncthreads();
  const bool smaller = mine < theirs;
#pragma unroll
  for (int i = 0; i < N; i += 4) {
    Item<Parts> other[4];
#pragma unroll
    for (int p = 0; p < Parts; ++p) {
      const uint4 four = theirs[i / 4 * Parts + p];
      other[0].part[p] = four.x;
      other[1].part[p] = four.y;
      other[2].part[p] = four.z;
      other[3].part[p] = four.w;
    }
#pragma unroll
    for (int j = 0; j < 4; ++j) keep(smaller, items[Mirrored ? N - 1 - i - j : i + j], other[j]);
  }
  __syncthreads();
}

/// `lanes` is a power of two. Every thread of the warp must call, and of the block if the team is
/// larger than a warp.
template <int Parts, int N>
__device__ void team_sort(Item<Parts> (&items)[N], u32 lanes, uint4* shared) {
  static_assert(N % 4 == 0);
  RegisterNetwork<N, false>::run(items);
#pragma unroll 1
  for (u32 span = 2; span <= lanes; span *= 2) {
    if (span <= warp_size) {
      exchange_in_warp<true>(items, span - 1);
    } else {
      exchange_in_block<true>(items, span - 1, shared);
    }
    u32 distance = span / 4;
#pragma unroll 1
    for (; distance >= warp_size; distance /= 2) exchange_in_block<false>(items, distance, shared);
#pragma unroll 1
    for (; distance > 0; distance /= 2) exchange_in_warp<false>(items, distance);
    RegisterNetwork<N, true>::run(items);
  }
}

/// Sorts a bitonic sequence that is striped over a warp: item i of a lane is number 32 i + lane.
template <int Parts, int N>
__device__ void sort_striped_bitonic(Item<Parts> (&items)[N]) {
  RegisterNetwork<N, true>::run(items);
#pragma unroll 1
  for (u32 distance = warp_size / 2; distance > 0; distance /= 2) {
    exchange_in_warp<false>(items, distance);
  }
}

}  // namespace lexrow::cuda::block
