// Blocks sort up to 32 tiles. Then each pair looks for its key in every tile, which gives both its
// place and the size of its tie.
#include <algorithm>
#include <bit>

#include "cuda/block/team_sort.cuh"
#include "cuda/words/few_pairs.hpp"
#include "cuda/words/pivot_key.cuh"
#include "cuda/words/tie_list.cuh"

namespace lexrow::cuda {
namespace {

constexpr u32 items_per_thread = 4;
constexpr u32 most_tiles = 32;
static_assert(tuning::few_pairs <= most_tiles * 1024 * items_per_thread);

struct FirstBytes {
  Text text;
  Selection selection;

  [[nodiscard]] __device__ u64 key(u32 i) const {
    return tail_key(text, text[selection[i]], 0, 7, 8);
  }
  [[nodiscard]] __device__ u32 word(u32 i) const { return selection[i]; }
};

struct StoredPairs {
  const u64* keys;
  const u32* words;

  [[nodiscard]] __device__ u64 key(u32 i) const { return keys[i]; }
  [[nodiscard]] __device__ u32 word(u32 i) const { return words[i]; }
};

struct Tiles {
  u64* keys;
  u32* words;
  u32 count;  ///< Of pairs in all tiles.
  u32 size;
};

/// In the mailbox, so that a table without ties needs no copy back.
struct Findings {
  bool small_ties;
  bool large_ties;
};

struct Outputs {
  u32* order;
  u64* keys;       ///< By slot.
  TiedWord* tied;  ///< By slot.
  LargeTie* large;
  LargeTally* tally;
  Findings* findings;
};

template <class Source>
__global__ __launch_bounds__(1024) void sort_tiles(Source source, Tiles tiles, LargeTally* tally) {
  extern __shared__ uint4 shared[];
  const u32 first = thread_index() * items_per_thread;
  if (first == 0) *tally = 0;
  block::Item<3> items[items_per_thread];
#pragma unroll
  for (u32 i = 0; i < items_per_thread; ++i) {
    const u64 key = source.key(min(first + i, tiles.count - 1));
    items[i] = block::make_item(first + i < tiles.count ? key : ~u64{0}, first + i);
  }
  block::team_sort(items, blockDim.x, shared);
#pragma unroll
  for (u32 i = 0; i < items_per_thread; ++i) {
    if (first + i >= tiles.count) break;
    tiles.keys[first + i] = items[i].top();
    tiles.words[first + i] = source.word(items[i].part[0]);
  }
}

/// How a pair stands among others.
struct Standing {
  u32 below;
  u32 equal;
  u32 equal_before;
};

__device__ Standing standing_in_tile(const Tiles& tiles, u32 tile, u32 pair, u64 key) {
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

__device__ void settle(u64 key, u32 word, Standing standing, const Origin& origin,
                       const Outputs& out) {
  const u32 slot = standing.below + standing.equal_before;
  const bool tied = standing.equal > 1 && !is_complete(key);
  out.order[origin.place(slot, key)] = word;
  if (out.keys != nullptr) out.keys[slot] = key;
  out.tied[slot] = {};
  if (tied && standing.equal <= tuning::small_tie) {
    out.tied[slot] = {slot, static_cast<u16>(standing.equal_before),
                      static_cast<u16>(standing.equal)};
    if (standing.equal_before == 0) out.findings->small_ties = true;
  } else if (tied && standing.equal_before == 0) {
    add_large_tie(out.large, out.tally, origin, slot, key, standing.equal);
    out.findings->large_ties = true;
  }
}

/// A block places 32 pairs, with a warp for each tile.
__global__ __launch_bounds__(1024) void place_pairs(Tiles tiles, Origin origin, Outputs out) {
  __shared__ Standing standings[warp_size];
  Standing& total = standings[threadIdx.x];
  const u32 pair = blockIdx.x * warp_size + threadIdx.x;
  const u64 key = tiles.keys[min(pair, tiles.count - 1)];
  const u32 word = tiles.words[min(pair, tiles.count - 1)];
  if (threadIdx.y == 0) total = {};
  __syncthreads();

  const Standing standing = standing_in_tile(tiles, threadIdx.y, pair, key);
  atomicAdd(&total.below, standing.below);
  if (standing.equal > 0) {
    atomicAdd(&total.equal, standing.equal);
    atomicAdd(&total.equal_before, standing.equal_before);
  }
  __syncthreads();
  if (threadIdx.y == 0 && pair < tiles.count) settle(key, word, total, origin, out);
}

/// `sorted_keys` may be the source's own, and is null where the origin needs none.
template <class Source>
LargeTies sort_few(const Text& text, const Source& source, u32 count, const Origin& origin,
                   u64* sorted_keys, u32* order, const Workspace& workspace) {
  const Pairs<u64> tiled(count, workspace);
  const auto tied = workspace.take<TiedWord>(count);
  const auto tally = workspace.take<LargeTally>(1);
  auto large = room_for_large_ties(count, workspace);
  auto* findings = new (workspace.mailbox) Findings{};

  const u32 threads =
      std::max<u32>(warp_size, std::bit_ceil(divide_up(count, most_tiles * items_per_thread)));
  const Tiles tiles{tiled.keys.data(), tiled.words.data(), count, threads * items_per_thread};
  const u32 tile_count = divide_up(count, tiles.size);
  const Outputs out{order, sorted_keys, tied.data(), large.data(), tally.data(), findings};
  launch(workspace, sort_tiles<Source>,
         {tile_count, threads, threads * block::team_sort_bytes(3 * items_per_thread)}, source,
         tiles, tally.data());
  launch(workspace, place_pairs, {divide_up(count, warp_size), dim3(warp_size, tile_count)}, tiles,
         origin, out);
  workspace.wait();

  const LargeTally found = findings->large_ties ? workspace.fetch(tally.data()) : 0;
  if (findings->small_ties) {
    finish_small_ties(text, tied.data(), count, sorted_keys, origin, order, workspace);
  }
  return listed_ties(std::move(large), found);
}

}  // namespace

LargeTies sort_by_first_bytes(const Text& text, const Selection& words, u32* order,
                              const Workspace& workspace) {
  return sort_few(text, FirstBytes{text, words}, words.count, {}, nullptr, order, workspace);
}

LargeTies sort_few_pairs(const Text& text, const Pairs<u64>& pairs, const Origin& origin,
                         u32* order, const Workspace& workspace) {
  return sort_few(text, StoredPairs{pairs.keys.data(), pairs.words.data()}, pairs.size(), origin,
                  pairs.keys.data(), order, workspace);
}

}  // namespace lexrow::cuda
