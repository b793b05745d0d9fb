// One read and one write of each row, with the whole sort in registers between them.
#pragma once

#include <type_traits>

#include "cuda/block/bucket_sort.cuh"
#include "cuda/block/proxy_sort.cuh"
#include "cuda/block/team_sort.cuh"
#include "cuda/rows/format.cuh"
#include "cuda/rows/sort_tiles.hpp"
#include "cuda/rows/tile_io.cuh"

namespace lexrow::cuda {

__device__ inline uint4* own_warp(uint4* shared, u32 registers) {
  return shared +
         threadIdx.x / warp_size * (warp_size * block::store_runs_bytes(registers) / sizeof(uint4));
}

/// The team is at most a warp.
template <class Format, int N, u32 Registers>
__global__ __launch_bounds__(most_threads(Registers)) void sort_tiles_kernel(
    const __grid_constant__ TileJob job, Format format) {
  extern __shared__ uint4 shared[];
  uint4* warp_shared = own_warp(shared, Registers);
  const Tile<N> tile(job, thread_index() >> job.team_log2, warp_shared);
  typename Format::Item items[N];
  tile.template prefetch<typename Format::Value>();
  tile.load(items, format);
  bool sorted = false;
  if constexpr (Format::Item::parts == 2 && N >= tuning::proxy_least_items) {
    using Shelf = std::conditional_t<Format::indexed, block::KeysByColumn<N>, block::WholeItems<N>>;
    const u32 padding = format.item(format.largest(), 0).part[1];
    // 64-bit integers too often differ only in their low halves.
    sorted = (Format::indexed || job.batch.type == Type::float64) &&
             block::sort_by_proxy<Shelf>(items, padding, tile.team(), warp_shared);
  }
  constexpr bool transposes = Format::Item::parts == 1 && sizeof(typename Format::Value) == 4 &&
                              N >= tuning::transposed_least_items;
  constexpr auto how = transposes ? block::Exchange::transposes : block::Exchange::shuffles;
  if (!sorted) block::team_sort<how>(items, tile.team(), warp_shared);
  tile.store(items, format);
}

/// The team is the block.
template <class Format, int N, u32 Registers>
__global__ __launch_bounds__(most_threads(Registers)) void bucket_tiles_kernel(
    const __grid_constant__ TileJob job, Format format) {
  using Value = typename Format::Value;
  extern __shared__ uint4 shared[];
  const Tile<N, true> tile(job, blockIdx.x, own_warp(shared, Registers));
  typename Format::Item items[N];
  tile.load(items, format);
  tile.template prefetch<Value>();       // A large tile would delay its own load by going first.
  constexpr int least = N * 3 / 16 * 4;  // Up to three quarters of the items, in whole vectors.
  block::BucketSort<Format, N, least> sort(items, tile.template own<Value>(), tile.size(), shared);
  if (!sort()) {
    block::team_sort(items, tile.team(), shared);
  }
  tile.store(items, format);
}

template <class Format, int N = 4>
void launch_sort_tiles(const TileJob& job, Shape shape, const Workspace& workspace) {
  constexpr u32 parts = Format::Item::parts;
  if constexpr (N < most_items(parts)) {
    if (shape.items > N) return launch_sort_tiles<Format, N + 4>(job, shape, workspace);
  }
  const u32 threads = tuning::row_block_threads;
  Grid grid = grid_for(job.batch.rows * job.tiles_per_row * shape.team, threads);
  grid.shared_bytes = threads * block::store_runs_bytes(parts * N);
  launch(workspace, sort_tiles_kernel<Format, N, parts * N>, grid, job, Format(job.batch));
}

template <class Format, int N>
void launch_bucket_tiles(const TileJob& job, u32 team, const Workspace& workspace) {
  constexpr u32 registers = Format::Item::parts * N;
  const Grid grid{job.batch.rows * job.tiles_per_row, team,
                  team * block::store_runs_bytes(registers)};
  launch(workspace, bucket_tiles_kernel<Format, N, registers>, grid, job, Format(job.batch));
}

template <class Format>
void launch_tiles(const TileJob& job, Shape shape, const Workspace& workspace) {
  constexpr u32 parts = Format::Item::parts;
  if (!shape.buckets) {
    launch_sort_tiles<Format>(job, shape, workspace);
  } else if (shape.items == most_items(parts)) {
    launch_bucket_tiles<Format, most_items(parts)>(job, shape.team, workspace);
  } else {
    launch_bucket_tiles<Format, fewer_items(parts)>(job, shape.team, workspace);
  }
}

template <class Key>
void sort_tiles(const Batch& batch, u32 tile_size, Shape shape, const Arrays& to,
                const Workspace& workspace) {
  const TileJob job = make_tile_job(batch, tile_size, shape.team, to);
  if (batch.indexed()) {
    launch_tiles<KeyFormat<Key, tile_index_bytes>>(job, shape, workspace);
  } else {
    launch_tiles<KeyFormat<Key, 0>>(job, shape, workspace);
  }
}

}  // namespace lexrow::cuda
