// A sort by a whole block in shared memory, whose time hardly depends on the keys.
//
// Each thread sorts N items in its registers, and runs are then merged in pairs along merge paths.
// The second run of a pair lies backwards, so a thread that reads past the end of either finds the
// largest item of the other, and needs no test for that end (Sedgewick, "Algorithms in C", 8.2).
#pragma once

#include "cuda/block/register_network.cuh"

namespace lexrow::cuda::block {

/// Gives this thread the N items from `rank` on of a rising run of `rising` items, merged with the
/// `falling` ones that follow it.
template <int Parts, int N>
__device__ void merge_bitonic(Item<Parts> (&items)[N], const Item<Parts>* shared, u32 begin,
                              u32 rising, u32 falling, u32 rank) {
  // The items before `rank` lie at the two ends, so the others are a stretch of a known length.
  const u32 last = rising + falling - rank - 1;
  u32 first = begin + rank - min(rank, falling);
  for (u32 high = begin + min(rank, rising); first < high;) {
    const u32 probe = (first + high) / 2;
    if (shared[probe + last + 1] < shared[probe]) {
      high = probe;
    } else {
      first = probe + 1;
    }
  }

  // One item is held from one end while the next comes from the other. Offsets from the back are
  // negated, so that both ends move inwards by an addition.
  constexpr int size = sizeof(Item<Parts>);
  const auto at = [=](int offset) {
    return *reinterpret_cast<const Item<Parts>*>(reinterpret_cast<const u8*>(shared) + abs(offset));
  };
  int next_offset = first * size;
  int held_offset = -static_cast<int>(first + last) * size;
  Item<Parts> held = at(held_offset);
#pragma unroll
  for (Item<Parts>& item : items) {
    item = at(next_offset);
    const bool swap = held < item;
    order<false>(item, held);
    const int taken = swap ? held_offset : next_offset;
    held_offset = swap ? next_offset : held_offset;
    next_offset = taken + size;
  }
}

/// Sorts `size` items in `shared`, which has room for N a thread. Every thread must call.
template <int N, int Parts>
__device__ void merge_sort(Item<Parts>* shared, u32 size) {
  const u32 first = threadIdx.x * N;
  const u32 padded = (size + N - 1) / N * N;
  const bool active = first < size;
  Item<Parts> items[N]{};
  if (active) {
#pragma unroll
    for (int i = 0; i < N; ++i)
      items[i] = first + i < size ? shared[first + i] : Item<Parts>::last();
    RegisterNetwork<N, false>::run(items);
  }
#pragma unroll 1
  for (u32 team = 1;; team *= 2) {
    const u32 run = team * N;
    const u32 begin = (threadIdx.x & ~(2 * team - 1)) * N;
    const u32 end = min(begin + 2 * run, padded);
    if (active) {
      const bool backwards = (threadIdx.x & team) != 0;
      Item<Parts>* const own = shared + (backwards ? end - 1 - (first - begin - run) : first);
#pragma unroll
      for (int i = 0; i < N; ++i) own[backwards ? -i : i] = items[i];
    }
    if (run >= size) break;
    const auto sync_pair = [=] { team < warp_size ? __syncwarp() : __syncthreads(); };
    sync_pair();
    if (active && begin + run < size) {
      merge_bitonic(items, shared, begin, run, end - begin - run, first - begin);
    }
    sync_pair();
  }
  __syncthreads();
}

}  // namespace lexrow::cuda::block
