#include <algorithm>
#include <bit>
#include <utility>

#include <cub/device/device_radix_sort.cuh>

#include "cuda/block/team_sort.cuh"
#include "cuda/launch.cuh"
#include "cuda/tuning.hpp"
#include "cuda/words/pair_sort.hpp"

namespace lexrow::cuda {
namespace {

constexpr u32 items_per_thread = 4;
constexpr u32 most_tiles = 32;
static_assert(tuning::few_pairs <= most_tiles * 1024 * items_per_thread);

template <class Key>
void radix_sort(Pairs<Key>& pairs, BitRange bits, const Workspace& workspace) {
  Pairs<Key> spare(pairs.size(), workspace);
  cub::DoubleBuffer<Key> keys(pairs.keys.data(), spare.keys.data());
  cub::DoubleBuffer<u32> words(pairs.words.data(), spare.words.data());
  run_cub(workspace, [&](void* storage, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(storage, bytes, keys, words, pairs.size(), bits.begin,
                                           bits.end, workspace.stream);
  });
  if (keys.selector != 0) std::swap(pairs, spare);
}

__global__ __launch_bounds__(1024) void sort_tiles(const u64* keys, const u32* words, u32 count,
                                                   u64* tile_keys, u32* tile_words) {
  extern __shared__ uint4 shared[];
  const u32 first = thread_index() * items_per_thread;
  block::Item<3> items[items_per_thread];
#pragma unroll
  for (u32 i = 0; i < items_per_thread; ++i) {
    items[i] = block::make_item(first + i < count ? keys[first + i] : ~u64{0}, first + i);
  }
  block::team_sort(items, blockDim.x, shared);
#pragma unroll
  for (u32 i = 0; i < items_per_thread; ++i) {
    if (first + i >= count) break;
    tile_keys[first + i] = items[i].top();
    tile_words[first + i] = words[items[i].part[0]];
  }
}

/// A block places 32 pairs. Each of its warps counts the pairs before them in one tile.
__global__ void merge_tiles(const u64* tile_keys, const u32* tile_words, u32 count, u32 tile_size,
                            u64* keys, u32* words) {
  __shared__ u32 places[warp_size];
  const u32 pair = min(blockIdx.x * warp_size + threadIdx.x, count - 1);
  const u32 tile_begin = threadIdx.y * tile_size;
  if (threadIdx.y == 0) places[threadIdx.x] = 0;
  __syncthreads();

  const u64 key = tile_keys[pair];
  const u32 word = tile_words[pair];
  u32 before = 0;
  for (u32 step = tile_size; step > 0; step /= 2) {
    const u32 probe = tile_begin + before + step - 1;
    if (before + step > tile_size || probe >= count) continue;
    const u64 other = tile_keys[probe];
    if (other < key || (other == key && probe < pair)) before += step;
  }
  atomicAdd(&places[threadIdx.x], before);
  __syncthreads();

  if (threadIdx.y == 0) {
    keys[places[threadIdx.x]] = key;
    words[places[threadIdx.x]] = word;
  }
}

/// A few pairs are bound by launches, and a radix sort would take a dozen.
void sort_few(Pairs<u64>& pairs, const Workspace& workspace) {
  const u32 count = pairs.size();
  const u32 threads =
      std::max<u32>(warp_size, std::bit_ceil(divide_up(count, most_tiles * items_per_thread)));
  const u32 shared_bytes = threads * block::team_sort_bytes(3 * items_per_thread);
  const u32 tile_size = threads * items_per_thread;
  const u32 tiles = divide_up(count, tile_size);

  Pairs<u64> tiled(count, workspace);
  launch(workspace, sort_tiles, {tiles, threads, shared_bytes}, pairs.keys.data(),
         pairs.words.data(), count, tiled.keys.data(), tiled.words.data());
  if (tiles == 1) return std::swap(pairs, tiled);
  launch(workspace, merge_tiles, {divide_up(count, warp_size), dim3(warp_size, tiles)},
         tiled.keys.data(), tiled.words.data(), count, tile_size, pairs.keys.data(),
         pairs.words.data());
}

}  // namespace

void sort_pairs(Pairs<u32>& pairs, BitRange bits, const Workspace& workspace) {
  radix_sort(pairs, bits, workspace);
}

void sort_pairs(Pairs<u64>& pairs, BitRange bits, const Workspace& workspace) {
  if (pairs.size() <= tuning::few_pairs) return sort_few(pairs, workspace);
  radix_sort(pairs, bits, workspace);
}

}  // namespace lexrow::cuda
