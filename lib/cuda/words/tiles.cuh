// Ranks up to `tuning::few_pairs` pairs in two launches. The first sorts up to 32 tiles, a block
// each. In the second, each pair looks for its key in every tile.
#pragma once

#include <algorithm>
#include <bit>
#include <span>

#include "cuda/block/team_sort.cuh"
#include "cuda/words/key_pointer_pairs.hpp"
#include "cuda/words/tuning.hpp"

namespace lexrow::cuda {

struct Tiles {
  static constexpr u32 pairs_per_thread = tuning::few_pairs_per_thread;
  static constexpr u32 most = 32;
  static_assert(tuning::few_pairs <= most * 1024 * pairs_per_thread);

  u64* keys;
  u32* words;
  u32 count;  ///< Of pairs in all tiles.
  u32 size;

  /// For the second launch: a block takes 32 pairs, with a warp for each tile.
  [[nodiscard]] Grid ranking_grid() const {
    return {divide_up(count, warp_size), dim3(warp_size, divide_up(count, size))};
  }
};

template <class Source>
__global__ __launch_bounds__(1024) void sort_pair_tiles(Source source, Tiles tiles, u32* counters,
                                                        u32 counter_count) {
  extern __shared__ uint4 shared[];
  for (u32 i = thread_index(); i < counter_count; i += gridDim.x * blockDim.x) counters[i] = 0;

  const u32 first = thread_index() * Tiles::pairs_per_thread;
  block::Item<3> items[Tiles::pairs_per_thread];
#pragma unroll
  for (u32 i = 0; i < Tiles::pairs_per_thread; ++i) {
    const u64 key = source.key(min(first + i, tiles.count - 1));
    items[i] = block::make_item(first + i < tiles.count ? key : ~u64{0}, first + i);
  }
  block::team_sort(items, blockDim.x, shared);
#pragma unroll
  for (u32 i = 0; i < Tiles::pairs_per_thread; ++i) {
    if (first + i >= tiles.count) break;
    tiles.keys[first + i] = items[i].top();
    tiles.words[first + i] = source.word(items[i].part[0]);
  }
}

/// The first launch, from a source with `key(i)` and `word(i)` into `tiled`. It also clears the
/// caller's `counters`, which spares a launch.
template <class Source>
Tiles sort_in_tiles(const Source& source, const KeyPointerPairs& tiled,
                    std::span<std::byte> counters, const Workspace& workspace) {
  const u32 threads = std::max<u32>(
      warp_size, std::bit_ceil(divide_up(tiled.size(), Tiles::most * Tiles::pairs_per_thread)));
  const Tiles tiles{tiled.keys.data(), tiled.words.data(), tiled.size(),
                    threads * Tiles::pairs_per_thread};
  launch(workspace, sort_pair_tiles<Source>,
         {divide_up(tiles.count, tiles.size), threads,
          threads * block::team_sort_bytes(3 * Tiles::pairs_per_thread)},
         source, tiles, reinterpret_cast<u32*>(counters.data()), counters.size() / sizeof(u32));
  return tiles;
}

/// How a pair stands among others.
struct Standing {
  u32 below;
  u32 equal;
  u32 equal_before;
};

__device__ inline Standing standing_in_tile(const Tiles& tiles, u32 tile, u32 pair, u64 key) {
  const u32 begin = tile * tiles.size;
  const u32 end = min(begin + tiles.size, tiles.count);
  u32 lower = begin;
  u32 upper = begin;
  for (u32 step = tiles.size; step > 0; step /= 2) {
    const u64 at_lower = tiles.keys[min(lower + step, end) - 1];
    const u64 at_upper = tiles.keys[min(upper + step, end) - 1];
    if (at_lower < key) lower = min(lower + step, end);
    if (at_upper <= key) upper = min(upper + step, end);
  }
  return {lower - begin, upper - lower, min(max(pair, lower), upper) - lower};
}

/// Every thread of a block of the ranking grid must call.
__device__ inline Standing standing_in_all_tiles(const Tiles& tiles, u32 pair, u64 key) {
  __shared__ Standing standings[warp_size];
  Standing& total = standings[threadIdx.x];
  if (threadIdx.y == 0) total = {};
  __syncthreads();

  const Standing standing = standing_in_tile(tiles, threadIdx.y, pair, key);
  atomicAdd(&total.below, standing.below);
  if (standing.equal > 0) {
    atomicAdd(&total.equal, standing.equal);
    atomicAdd(&total.equal_before, standing.equal_before);
  }
  __syncthreads();
  return total;
}

}  // namespace lexrow::cuda
