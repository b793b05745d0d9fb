// Merges several sorted runs in shared memory, in pairs, along merge paths (Green, McColl and
// Bader, "GPU merge path", 2012).
#pragma once

#include "cuda/block/item.cuh"

namespace lexrow::cuda::block {

/// Gives this thread the N items from `rank` on of two merged runs.
template <int Parts, int N>
__device__ void merge_pair(Item<Parts> (&items)[N], const Item<Parts>* shared, u32 begin,
                           u32 middle, u32 end, u32 rank) {
  // A binary search finds how many of the items before `rank` come from the first run.
  u32 a = begin + rank - min(rank, end - middle);
  for (u32 high = min(begin + rank, middle); a < high;) {
    const u32 probe = (a + high) / 2;
    if (shared[middle + begin + rank - 1 - probe] < shared[probe]) {
      high = probe;
    } else {
      a = probe + 1;
    }
  }
  u32 b = middle + begin + rank - a;

  // Padding stands in for a run that is used up. An item that ties with it has the same bits.
  const auto at = [&](u32 i, u32 limit) { return i < limit ? shared[i] : Item<Parts>::last(); };
  Item<Parts> next_a = at(a, middle);
  Item<Parts> next_b = at(b, end);
#pragma unroll
  for (Item<Parts>& item : items) {
    const bool from_b = next_b < next_a;
    item = from_b ? next_b : next_a;
    a += !from_b;
    b += from_b;
    const Item<Parts> next = at(from_b ? b : a, from_b ? end : middle);
    next_a = from_b ? next_a : next;
    next_b = from_b ? next : next_b;
  }
}

/// Merges the `2^levels` runs in `shared`, of which run r is from `starts[r]` up to `starts[r +
/// 1]`. Each is padded to a multiple of N items, so that no thread's output spans two pairs. This
/// thread's N places lie in run `own_run`. Every thread of the block must call.
template <int N, int Parts>
__device__ void merge_in_shared(Item<Parts>* shared, const u32* starts, u32 levels, u32 own_run) {
  const u32 first = threadIdx.x * N;
  const bool active = first < starts[1 << levels];
#pragma unroll 1
  for (u32 runs = 1; runs < 1U << levels; runs *= 2) {
    const u32* pair = starts + (own_run & ~(2 * runs - 1));
    Item<Parts> items[N];
    if (active) merge_pair(items, shared, pair[0], pair[runs], pair[2 * runs], first - pair[0]);
    __syncthreads();
    if (active) {
#pragma unroll
      for (int i = 0; i < N; ++i) shared[first + i] = items[i];
    }
    __syncthreads();
  }
}

}  // namespace lexrow::cuda::block
