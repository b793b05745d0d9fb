// How a partition reads and writes a tile of items.
#pragma once

#include "cuda/sort/classifier.cuh"
#include "cuda/sort/tuning.hpp"

namespace lexrow::cuda::sort {

/// A source gives item i as `source(i)`. One that computes its items from a table also has
/// `table_bytes()`, `prefetch(i)`, and `open(shared)`, which loads the table and returns a faster
/// source.
template <class Source>
concept Computed = requires(Source source) { source.table_bytes(); };

/// A block's shared memory. Its classifier and its counters follow.
template <int Parts>
struct alignas(16) TileMemory {
  static constexpr u32 threads = tuning::partition_tiles[Parts - 1].threads;
  static constexpr u32 per_thread = tuning::partition_tiles[Parts - 1].items;
  static constexpr u32 size = threads * per_thread;
  static constexpr u32 blocks = resident_blocks(threads, tuning::partition_tiles[Parts - 1].blocks);

  /// For the classifier and two counters of each way, in whole vectors.
  LEXROW_HOST_DEVICE static constexpr u32 bytes_for(u32 ways) {
    return round_up(u64{ways} * (Classifier<Parts>::bytes_per_way + 2 * sizeof(u32)),
                    sizeof(uint4));
  }

  Item<Parts> items[size];
  u16 buckets[size];
  u32 per_warp[warp_size];
};

/// Thread t gets the items t, t + `threads` and so on of the `size` from `first` on, or copies of
/// the last.
template <class Source, class Opened, int Parts, int N>
__device__ void load_tile(const Source& source, const Opened& opened, u32 first, u32 size,
                          Item<Parts> (&items)[N], Item<Parts>* shared) {
  constexpr u32 threads = TileMemory<Parts>::threads;
  const auto position = [=](u32 i) { return first + min(i * threads + threadIdx.x, size - 1); };
  if constexpr (Computed<Source>) {
    // One copy of the source's code, and still several of its reads under way.
#pragma unroll
    for (u32 i = 1; i < tuning::prefetched_items; ++i) source.prefetch(position(i));
#pragma unroll 1
    for (u32 i = 0; i < N; ++i) {
      if (i + tuning::prefetched_items < N) source.prefetch(position(i + tuning::prefetched_items));
      shared[i * threads + threadIdx.x] = opened(position(i));
    }
#pragma unroll
    for (u32 i = 0; i < N; ++i) items[i] = shared[i * threads + threadIdx.x];
  } else {
#pragma unroll
    for (u32 i = 0; i < N; ++i) items[i] = opened(position(i));
  }
}

/// Writes a tile that is in bucket order. Its item i goes to `targets[its bucket] + i`.
template <int Parts>
__device__ void store_tile(const TileMemory<Parts>& tile, u32 size, const u32* targets,
                           Item<Parts>* to) {
  // No store has 12 bytes, so neighbouring lanes take neighbouring parts of such items.
  constexpr u32 units = Parts == 3 ? 3 : 1;
  using Unit = Item<Parts / units>;
#pragma unroll
  for (u32 i = 0; i < units * tile.per_thread; ++i) {
    const u32 unit = i * tile.threads + threadIdx.x;
    const u32 at = unit / units;
    if (at >= size) break;
    reinterpret_cast<Unit*>(to + (targets[tile.buckets[at]] + at))[unit - at * units] =
        reinterpret_cast<const Unit*>(tile.items)[unit];
  }
}

}  // namespace lexrow::cuda::sort
