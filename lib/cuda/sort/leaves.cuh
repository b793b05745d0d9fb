// The last step of the MSD sort: a block sorts each leaf in shared memory, and hands the items to a
// *sink* as `sink(rank, item, the item before it)`.
#pragma once

#include "cuda/block/interpolation_sort.cuh"
#include "cuda/block/merge_sort.cuh"
#include "cuda/sort/buckets.cuh"
#include "cuda/sort/tuning.hpp"

namespace lexrow::cuda::sort {

/// How many of `size` sorted items come before `item`.
template <int Parts>
__device__ u32 count_before(const Item<Parts>* sorted, u32 size, bool are_earlier,
                            const Item<Parts>& item) {
  u32 count = 0;
  for (u32 step = 1U << (31 - __clz(size)); step > 0; step /= 2) {
    const u32 probe = min(count + step, size);
    if (block::comes_before(sorted[probe - 1], are_earlier, item)) count = probe;
  }
  return count;
}

/// A block's shared memory.
template <int Parts>
struct LeafMemory {
  static constexpr u32 threads = tuning::leaf_tiles[Parts - 1].threads;
  static constexpr int per_thread = tuning::leaf_tiles[Parts - 1].items;
  static constexpr u32 size = threads * per_thread;
  static constexpr u32 blocks = resident_blocks(threads, tuning::leaf_tiles[Parts - 1].blocks);

  __device__ Item<Parts>* items() { return with_lowest + 1; }

  /// The lower splitter, which is the last item of the leaf before, and then the items.
  Item<Parts> with_lowest[1 + size];
  block::InterpolationSort<threads, per_thread, Parts> interpolation_sort;
};

template <int Parts>
__device__ Item<Parts> without_salt(const Splitter<Parts>& splitter) {
  return Item<Parts>::of(splitter.number() >> (Parts == 1 ? 32 : 0));
}

/// For a leaf that is too large for its block. It is sorted in pieces where it lies, and then each
/// item looks for its place in every other piece.
template <int Parts, class Sink, class Leaf = LeafMemory<Parts>>
__device__ __noinline__ void sort_in_pieces(Item<Parts>* items, u32 size, u32 start,
                                            Item<Parts> lowest, const Sink& sink) {
  extern __shared__ uint4 shared[];
  Leaf& leaf = *reinterpret_cast<Leaf*>(shared);
  for (u32 first = 0, count = 0; first < size; first += count) {
    count = min(Leaf::size, size - first);
    for (u32 at = threadIdx.x; at < count; at += Leaf::threads)
      leaf.items()[at] = items[first + at];
    __syncthreads();
    block::merge_sort<Leaf::per_thread>(leaf.items(), count);
    for (u32 at = threadIdx.x; at < count; at += Leaf::threads)
      items[first + at] = leaf.items()[at];
    __syncthreads();
  }

  for (u64 at = threadIdx.x; at < size; at += Leaf::threads) {
    const Item<Parts> item = items[at];
    Item<Parts> before = lowest;
    u32 rank = start;
    for (u32 first = 0, count = 0; first < size; first += count) {
      count = min(Leaf::size, size - first);
      const u32 earlier =
          at - first < count ? at - first : count_before(items + first, count, first < at, item);
      if (earlier > 0 && before < items[first + earlier - 1]) before = items[first + earlier - 1];
      rank += earlier;
    }
    sink(rank, item, before);
  }
}

template <int Parts, class Sink, class Leaf = LeafMemory<Parts>>
__global__ __launch_bounds__(Leaf::threads, Leaf::blocks) void sort_leaves_kernel(
    Item<Parts>* all, Layout layout, const Splitter<Parts>* __restrict__ splitters,
    const __grid_constant__ Sink sink, u32* trace) {
  extern __shared__ uint4 shared[];
  Leaf& leaf = *reinterpret_cast<Leaf*>(shared);
  const Extent extent = layout[blockIdx.x];
  const u32 size = extent.size;
  const u32 start = layout.starts[blockIdx.x];
  const auto bound = [=](u32 side) { return without_salt<Parts>(splitters[blockIdx.x + side]); };
  if (size == 0) return;
  if (size > Leaf::size) {
    note(trace, Path::in_pieces);
    return sort_in_pieces(all + extent.offset, size, start, bound(0), sink);
  }

  const Item<Parts>* const items = all + extent.offset;
  Item<Parts> own[Leaf::per_thread]{};
#pragma unroll
  for (u32 i = 0; i < Leaf::per_thread; ++i) {
    if (i * Leaf::threads + threadIdx.x < size) own[i] = items[i * Leaf::threads + threadIdx.x];
  }
  if (threadIdx.x == 0) leaf.with_lowest[0] = bound(0);
  const Item<Parts> sample = items[lane_index() * size / warp_size];
  if (!leaf.interpolation_sort(own, size, sample, bound(0), bound(1), leaf.items())) {
    note(trace, Path::merged);
#pragma unroll
    for (u32 i = 0; i < Leaf::per_thread; ++i) {
      if (i * Leaf::threads + threadIdx.x < size)
        leaf.items()[i * Leaf::threads + threadIdx.x] = own[i];
    }
    __syncthreads();
    if (bound(0) < bound(1)) block::merge_sort<Leaf::per_thread>(leaf.items(), size);
  }

#pragma unroll 2
  for (u32 at = threadIdx.x; at < size; at += Leaf::threads) {
    sink(start + at, leaf.items()[at], leaf.with_lowest[at]);
  }
}

template <int Parts, class Sink>
void launch_leaves(Item<Parts>* items, const Layout& layout, const Splitter<Parts>* splitters,
                   u32 count, const Sink& sink, const Workspace& workspace) {
  using Leaf = LeafMemory<Parts>;
  static_assert(sizeof(Leaf) <= 64 << 10, "sm_75");
  launch(workspace, sort_leaves_kernel<Parts, Sink>, {count, Leaf::threads, sizeof(Leaf)}, items,
         layout, splitters, sink, workspace.trace);
}

}  // namespace lexrow::cuda::sort
