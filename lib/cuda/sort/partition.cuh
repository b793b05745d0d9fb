// One level of the MSD sort: every group is divided into buckets, a tile at a time.
//
// Nothing has to be stable, so an atomic in shared memory ranks an item within its tile, and one in
// global memory takes room for the tile's share of a bucket. The tile is put in bucket order before
// it is written, so that the writes coalesce.
//
// Buckets with spare room need no count beforehand. If one overflows, its size still comes out
// right, and the partition runs again with the buckets end to end. The device decides that, so the
// host never waits.
#pragma once

#include <algorithm>
#include <bit>
#include <utility>

#include "cuda/block/collectives.cuh"
#include "cuda/sort/tile.cuh"

namespace lexrow::cuda::sort {

template <class Source>
struct PartitionJob {
  Source source;
  Layout from;
  u32 first_group;
  Splitters<Source::parts> splitters;
  Layout to;
  Item<Source::parts>* items;
  u32* filled;  ///< For each bucket, where they lie end to end.
  u32* trace;
};

/// The most shared memory that the first of several partitions takes, besides its source's table.
template <int Parts>
constexpr u32 partition_bytes =
    sizeof(TileMemory<Parts>) + TileMemory<Parts>::bytes_for(tuning::most_early_ways);

/// The source's table lies past the block's `own_bytes` and its ways.
template <class Source>
__device__ auto open_source(const PartitionJob<Source>& job, uint4* shared, u32 own_bytes) {
  if constexpr (Computed<Source>) {
    const u32 bytes = own_bytes + TileMemory<Source::parts>::bytes_for(1U << job.splitters.depth);
    return job.source.open(reinterpret_cast<uint4*>(reinterpret_cast<u8*>(shared) + bytes));
  } else {
    return job.source;
  }
}

template <class Source>
constexpr u32 counting_offset = Computed<Source> ? sizeof(TileMemory<Source::parts>::items) : 0;

template <class Source, class Tile = TileMemory<Source::parts>>
__global__ __launch_bounds__(Tile::threads, Tile::blocks) void count_items(
    const __grid_constant__ PartitionJob<Source> job) {
  extern __shared__ uint4 shared[];
  const u32 group = blockIdx.y;
  const u32 ways = job.splitters.ways;
  const Extent extent = job.from[job.first_group + group];
  u8* const tree = reinterpret_cast<u8*>(shared) + counting_offset<Source>;
  u32* const counts = reinterpret_cast<u32*>(
      tree + (Classifier<Source::parts>::bytes_per_way << job.splitters.depth));
  for (u32 bucket = threadIdx.x; bucket < ways; bucket += Tile::threads) counts[bucket] = 0;
  const Classifier classify(job.splitters, group, tree);
  const auto opened = open_source(job, shared, counting_offset<Source>);

  for (u64 at = blockIdx.x * Tile::size; at < extent.size; at += u64{gridDim.x} * Tile::size) {
    const u32 size = min(u64{Tile::size}, extent.size - at);
    Item<Source::parts> items[Tile::per_thread];
    u32 buckets[Tile::per_thread];
    load_tile(job.source, opened, extent.offset + at, size, items,
              reinterpret_cast<Tile*>(shared)->items);
    classify(items, extent.offset + at + threadIdx.x, Tile::threads, buckets);
#pragma unroll
    for (u32 i = 0; i < Tile::per_thread; ++i) {
      if (i * Tile::threads + threadIdx.x < size) atomicAdd(&counts[buckets[i]], 1);
    }
  }
  __syncthreads();
  for (u32 bucket = threadIdx.x; bucket < ways; bucket += Tile::threads) {
    if (counts[bucket] > 0) atomicAdd(&job.to.sizes[group * ways + bucket], counts[bucket]);
  }
}

/// With `packed`, the sizes are known and the buckets lie end to end.
template <class Source, class Tile = TileMemory<Source::parts>>
__global__ __launch_bounds__(Tile::threads, Tile::blocks) void move_items(
    const __grid_constant__ PartitionJob<Source> job, bool packed) {
  if (packed && job.to.room > 0) {
    if (*job.to.overflowed == 0) return;
    note(job.trace, Path::repeated);
  }
  extern __shared__ uint4 shared[];
  const u32 group = blockIdx.y;
  const u32 ways = job.splitters.ways;
  const Extent extent = job.from[job.first_group + group];
  Tile& tile = *reinterpret_cast<Tile*>(shared);
  u8* const tree = reinterpret_cast<u8*>(&tile + 1);
  u32* const counts = reinterpret_cast<u32*>(
      tree + (Classifier<Source::parts>::bytes_per_way << job.splitters.depth));
  u32* const targets = counts + ways;
  const auto opened = open_source(job, shared, sizeof(Tile));

  for (u64 at = blockIdx.x * Tile::size; at < extent.size; at += u64{gridDim.x} * Tile::size) {
    // 1. Load the tile, and find each item's bucket.
    const u32 size = min(u64{Tile::size}, extent.size - at);
    const auto is_own = [=](u32 i) { return i * Tile::threads + threadIdx.x < size; };
    Item<Source::parts> items[Tile::per_thread];
    u32 places[Tile::per_thread];
    load_tile(job.source, opened, extent.offset + at, size, items, tile.items);
    for (u32 bucket = threadIdx.x; bucket < ways; bucket += Tile::threads) counts[bucket] = 0;
    const Classifier classify(job.splitters, group, tree);
    classify(items, extent.offset + at + threadIdx.x, Tile::threads, places);

    // 2. Each item takes a place among the tile's items of its bucket.
#pragma unroll
    for (u32 i = 0; i < Tile::per_thread; ++i) {
      if (is_own(i)) places[i] |= atomicAdd(&counts[places[i]], 1) << 16;
    }
    __syncthreads();

    // 3. Ask for room in each bucket, and put the tile in bucket order while the answers come.
    constexpr u32 share = divide_up(tuning::most_ways, Tile::threads);
    u32* const filled = (packed ? job.filled : job.to.sizes) + group * ways;
    u32 own_counts[share];
    u32 taken[share]{};
    u32 total = 0;
#pragma unroll
    for (u32 i = 0; i < share; ++i) {
      const u32 bucket = i * Tile::threads + threadIdx.x;
      total += own_counts[i] = bucket < ways ? counts[bucket] : 0;
      if (own_counts[i] > 0) taken[i] = atomicAdd(&filled[bucket], own_counts[i]);
    }
    // Any order of the buckets within the tile will do, so a thread's own lie together.
    u32 start = block::sum_before_thread(total, tile.per_warp);
#pragma unroll
    for (u32 i = 0; i < share; ++i) {
      if (own_counts[i] > 0) counts[i * Tile::threads + threadIdx.x] = start;
      start += own_counts[i];
    }
    __syncthreads();
#pragma unroll
    for (u32 i = 0; i < Tile::per_thread; ++i) {
      if (!is_own(i)) break;
      const u32 place = counts[places[i] & 0xFFFF] + (places[i] >> 16);
      tile.items[place] = items[i];
      tile.buckets[place] = places[i];
    }

    // 4. Write it. What overflows may land on other items, since all will be written again.
#pragma unroll
    for (u32 i = 0; i < share; ++i) {
      if (own_counts[i] == 0) continue;
      const u32 bucket = i * Tile::threads + threadIdx.x;
      if (!packed && taken[i] + own_counts[i] > job.to.room) {
        *job.to.overflowed = 1;
        taken[i] = 0;
      }
      const u32 number = group * ways + bucket;
      const u32 offset = packed ? job.to.packed_offset(number) : number * job.to.room;
      targets[bucket] = offset + taken[i] - counts[bucket];
    }
    __syncthreads();
    store_tile(tile, size, targets, job.items);
    if (at + u64{gridDim.x} * Tile::size < extent.size) __syncthreads();
  }
}

/// Fills in `to.starts`.
void rank_buckets(const Layout& from, Groups batch, u32 ways, const Layout& to,
                  const Workspace& workspace);

/// Divides a batch of the groups that `leaves.layout` describes in the source into `items`, and
/// returns their layout.
template <class Source, int Parts = Source::parts>
Layout partition_batch(const Source& source, Leaves<Parts>& leaves, const Level& level,
                       Groups batch, Item<Parts>* items, const Workspace& workspace) {
  using Tile = TileMemory<Parts>;
  static_assert(partition_bytes<Parts> <= 64 << 10, "sm_75");
  static_assert(sizeof(Tile) + Tile::bytes_for(tuning::most_ways) <= 99 << 10, "sm_86, sm_89");

  const u64 buckets = u64{batch.count} * level.ways;
  u32* const counters =
      std::exchange(leaves.unused_counters, leaves.unused_counters + 3 * buckets + 1);
  const u32 depth = std::bit_width(level.ways - 1);
  const PartitionJob<Source> job{
      .source = source,
      .from = leaves.layout,
      .first_group = batch.first,
      .splitters = {&leaves.splitters[u64{batch.first} * level.ways * level.leaves_each],
                    level.leaves_each, level.ways, depth,
                    static_cast<u32>(base::mix(workspace.seed + level.buckets()))},
      .to = {counters, counters + buckets, counters + 3 * buckets, level.room},
      .items = items,
      .filled = counters + 2 * buckets,
      .trace = workspace.trace};

  u32 shared_bytes = Tile::bytes_for(1U << depth);
  if constexpr (Computed<Source>) shared_bytes += source.table_bytes();
  const auto grid = [&](u64 blocks, u32 own_bytes) {
    return Grid{blocks, Tile::threads, own_bytes + shared_bytes, batch.count};
  };
  // A block goes on to further tiles if its group is larger than expected.
  const u64 tiles =
      divide_up(job.from.room > 0 ? job.from.room : leaves.count / level.groups + 1, Tile::size);
  const u64 few_blocks = std::min(tiles, divide_up(tuning::filling_blocks, batch.count));
  if (level.room > 0) {
    launch(workspace, move_items<Source>, grid(tiles, sizeof(Tile)), job, false);
  } else {
    const u64 blocks = std::max(divide_up(tiles, tuning::counted_tiles), few_blocks);
    launch(workspace, count_items<Source>, grid(blocks, counting_offset<Source>), job);
  }
  rank_buckets(job.from, batch, level.ways, job.to, workspace);
  launch(workspace, move_items<Source>, grid(level.room > 0 ? few_blocks : tiles, sizeof(Tile)),
         job, true);
  return job.to;
}

/// `partition_batch` for the items that `leaves` has so far.
template <int Parts>
Layout partition_again(Leaves<Parts>& leaves, const Level& level, Groups batch, Item<Parts>* items,
                       const Workspace& workspace);

}  // namespace lexrow::cuda::sort
