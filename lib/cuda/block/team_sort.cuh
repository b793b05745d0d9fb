// A bitonic sort by a team of threads, from one thread up to a whole block. Each thread holds N
// items in registers, and ends with the N that follow those of the thread before it.
//
// The team's size is a run-time value, so one instantiation serves every size. It is not stable:
// items that need it carry their index in the low bits.
#pragma once

#include "cuda/block/register_network.cuh"
#include "cuda/block/shared_layout.hpp"

namespace lexrow::cuda::block {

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

/// A barrier for the first `team` threads of the block, which are whole warps.
__device__ inline void sync_team(u32 team) {
  asm volatile("bar.sync 1, %0;" ::"r"(team) : "memory");
}

/// The same between warps, four registers at a time through shared memory. A partner beyond the
/// team counts as holding padding, so nothing is exchanged with it.
template <bool Mirrored, int Parts, int N>
__device__ void exchange_in_block(Item<Parts> (&items)[N], u32 mask, u32 team, uint4* shared) {
  constexpr u32 pitch = shared_pitch(Parts * N);
  uint4* mine = shared + threadIdx.x * pitch;
  const bool paired = (threadIdx.x ^ mask) < team;
  const uint4* theirs = paired ? shared + (threadIdx.x ^ mask) * pitch : mine;
#pragma unroll
  for (int i = 0; i < N; i += 4) {
#pragma unroll
    for (int p = 0; p < Parts; ++p) {
      mine[i / 4 * Parts + p] = {items[i].part[p], items[i + 1].part[p], items[i + 2].part[p],
                                 items[i + 3].part[p]};
    }
  }
  sync_team(team);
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
    for (int j = 0; j < 4; ++j) {
      Item<Parts>& own = items[Mirrored ? N - 1 - i - j : i + j];
      take_if(paired & ((other[j] < own) == smaller), own, other[j]);
    }
  }
  sync_team(team);
}

/// Joins sorted runs that each lie in half of `Span` lanes of a warp. The warp's items are
/// transposed, so that lane i holds item i of every lane, and the levels between lanes become
/// comparators within a thread. That pays where there are three such levels or more.
template <u32 Span, int N>
__device__ void merge_lanes_transposed(Item<1> (&items)[N], uint4* warp_shared) {
  constexpr u32 pitch = 4 * shared_pitch(N);
  u32* const words = reinterpret_cast<u32*>(warp_shared);
  uint4* const mine = warp_shared + lane_index() * shared_pitch(N);
#pragma unroll
  for (int i = 0; i < N; i += 4) {
    mine[i / 4] = {items[i].part[0], items[i + 1].part[0], items[i + 2].part[0],
                   items[i + 3].part[0]};
  }
  __syncwarp();
  const u32 own = min(lane_index(), N - 1U);
#pragma unroll
  for (u32 first = 0; first < warp_size; first += Span) {
    // The second run is read backwards, which makes the two a bitonic sequence.
    Item<1> across[Span];
#pragma unroll
    for (u32 i = 0; i < Span / 2; ++i) {
      across[i] = {{words[(first + i) * pitch + own]}};
      across[Span - 1 - i] = {{words[(first + Span / 2 + i) * pitch + N - 1 - own]}};
    }
    RegisterNetwork<Span, true>::run(across);
    __syncwarp();
#pragma unroll
    for (u32 i = 0; i < Span; ++i) {
      if (lane_index() < N) words[(first + i) * pitch + own] = across[i].part[0];
    }
  }
  __syncwarp();
#pragma unroll
  for (int i = 0; i < N; i += 4) {
    const uint4 four = mine[i / 4];
    items[i] = make_item(four.x);
    items[i + 1] = make_item(four.y);
    items[i + 2] = make_item(four.z);
    items[i + 3] = make_item(four.w);
  }
}

/// How the threads of a team exchange items.
enum class Exchange {
  shuffles,    ///< The team is at most a warp.
  transposes,  ///< The same, and `shared` is that warp's, with `team_sort_bytes` for each lane.
  block,       ///< The team may be larger, and `shared` is the block's.
};

/// A `team` of up to a warp is a power of two, and every lane of the warp must call. A larger one
/// is the first `team` threads of the block, in any number of whole warps.
template <Exchange How = Exchange::block, int Parts, int N>
__device__ void team_sort(Item<Parts> (&items)[N], u32 team, uint4* shared = nullptr) {
  static_assert(N % 4 == 0);
  RegisterNetwork<N, false>::run(items);
#pragma unroll 1
  for (u32 span = 2; span < 2 * team; span *= 2) {
    u32 distance = span / 4;
    if (How == Exchange::block && span > warp_size) {
      exchange_in_block<true>(items, span - 1, team, shared);
#pragma unroll 1
      for (; distance >= warp_size; distance /= 2)
        exchange_in_block<false>(items, distance, team, shared);
    } else if (How != Exchange::transposes || span < 8) {
      exchange_in_warp<true>(items, span - 1);
    } else if constexpr (How == Exchange::transposes) {
      if (span == 8) merge_lanes_transposed<8>(items, shared);
      if (span == 16) merge_lanes_transposed<16>(items, shared);
      if (span == 32) merge_lanes_transposed<32>(items, shared);
      distance = 0;
    }
#pragma unroll 1
    for (; distance > 0; distance /= 2) exchange_in_warp<false>(items, distance);
    RegisterNetwork<N, true>::run(items);
  }
}

}  // namespace lexrow::cuda::block
