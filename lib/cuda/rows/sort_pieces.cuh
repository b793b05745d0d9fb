// One read and one write of each row, with the whole sort in registers between them.
#pragma once

#include <algorithm>
#include <bit>
#include <type_traits>

#include "cuda/block/bucket_sort.cuh"
#include "cuda/block/proxy_sort.cuh"
#include "cuda/block/team_sort.cuh"
#include "cuda/rows/format.cuh"
#include "cuda/rows/kernels.hpp"
#include "cuda/rows/piece_io.cuh"

namespace lexrow::cuda {

/// Narrower keys repeat too often for them.
template <class Format>
constexpr bool has_buckets = sizeof(typename Format::Value) >= 4;

__device__ inline uint4* own_warp(uint4* shared, u32 registers) {
  return shared +
         threadIdx.x / warp_size * (warp_size * block::store_runs_bytes(registers) / sizeof(uint4));
}

template <class Format, int N, u32 Registers>
__global__ __launch_bounds__(most_threads(Registers)) void sort_pieces_kernel(
    const __grid_constant__ PieceJob job, Format format) {
  extern __shared__ uint4 shared[];
  uint4* warp_shared = own_warp(shared, Registers);
  const Piece<N> piece(job, thread_index() >> job.lanes_log2, warp_shared);
  typename Format::Item items[N];
  piece.load(items, format);
  if constexpr (has_buckets<Format>) __builtin_assume(piece.lanes() <= warp_size);
  bool sorted = false;
  if constexpr (Format::Item::parts == 2 && N >= tuning::proxy_least_items) {
    using Shelf = std::conditional_t<Format::indexed, block::KeysByColumn<N>, block::WholeItems<N>>;
    const u32 padding = format.item(format.largest(), 0).part[1];
    // 64-bit integers too often differ only in their low halves.
    sorted = (Format::indexed || job.batch.type == Type::float64) &&
             block::sort_by_proxy<Shelf>(items, padding, piece.lanes(), warp_shared);
  }
  if (!sorted) block::team_sort(items, piece.lanes(), shared);
  piece.store(items, format);
}

/// The team is the block.
template <class Format, int N, int Least, u32 Registers>
__global__ __launch_bounds__(most_threads(Registers)) void bucket_pieces_kernel(
    const __grid_constant__ PieceJob job, Format format) {
  extern __shared__ uint4 shared[];
  constexpr int parts = Format::Item::parts;
  const Piece<N> piece(job, blockIdx.x, own_warp(shared, Registers));
  typename Format::Item items[N];
  piece.template load<false>(items, format);
  const u32 own = piece.template own<typename Format::Value>();
  if (!block::BucketSort<parts, N, Least>(items, own, piece.size(), shared)()) {
    block::team_sort(items, piece.lanes(), shared);
  }
  piece.template store<false>(items, format);
}

template <class Format, int N = 4>
void launch_sort_pieces(const PieceJob& job, Shape shape, const Workspace& workspace) {
  constexpr u32 parts = Format::Item::parts;
  if constexpr (N < most_items(parts)) {
    if (shape.items > N) return launch_sort_pieces<Format, N + 4>(job, shape, workspace);
  }
  const u32 threads = std::max(shape.lanes, tuning::row_block_threads);
  Grid grid = grid_for(job.batch.rows * job.pieces_per_row * shape.lanes, threads);
  grid.shared_bytes = threads * block::store_runs_bytes(parts * N);
  launch(workspace, sort_pieces_kernel<Format, N, parts * N>, grid, job, Format(job.batch));
}

/// A large team's threads are more than half full, so two sizes serve them all.
template <class Format, int Quarters = 3>
void launch_bucket_pieces(const PieceJob& job, Shape shape, const Workspace& workspace) {
  constexpr u32 parts = Format::Item::parts;
  constexpr int quarter = most_items(parts) / 4;
  constexpr int n = Quarters * quarter;
  if constexpr (Quarters < 4) {
    if (shape.items > n) return launch_bucket_pieces<Format, 4>(job, shape, workspace);
  }
  const Grid grid{job.batch.rows * job.pieces_per_row, shape.lanes,
                  shape.lanes * block::store_runs_bytes(parts * n)};
  launch(workspace, bucket_pieces_kernel<Format, n, n - quarter, parts * n>, grid, job,
         Format(job.batch));
}

template <class Format>
void launch_pieces(const PieceJob& job, Shape shape, const Workspace& workspace) {
  if constexpr (has_buckets<Format>) {
    constexpr u32 least = tuning::least_bucket_lanes[Format::Item::parts - 1];
    static_assert(least == warp_size || least == 2 * warp_size);
    if (shape.lanes >= least) return launch_bucket_pieces<Format>(job, shape, workspace);
  }
  launch_sort_pieces<Format>(job, shape, workspace);
}

template <class Key>
void RowKernels<Key>::sort_pieces(const Batch& batch, u32 piece_size, Shape shape, const Arrays& to,
                                  const Workspace& workspace) {
  const auto access = [&](const u8* data, u64 stride, u64 columns, u32 bytes) {
    if (batch.offsets) return Access::values;
    const bool whole_vectors = (stride | columns | batch.columns) % vector_width(bytes) == 0;
    if (whole_vectors && reinterpret_cast<std::uintptr_t>(data) % 16 == 0) return Access::vectors;
    return stride == columns && shape.lanes <= tuning::most_flat_lanes ? Access::flat
                                                                       : Access::values;
  };
  const PieceJob job{
      .batch = batch,
      .to = to,
      .pieces_per_row = divide_up(batch.columns, piece_size),
      .piece_size = piece_size,
      .lanes_log2 = static_cast<u32>(std::countr_zero(shape.lanes)),
      .input_access =
          access(batch.input.values, batch.input.values_stride, batch.columns, sizeof(Key)),
      .values_access = access(to.values, to.values_stride, batch.kept, sizeof(Key)),
      .order_access = access(to.order.data, to.order_stride, batch.kept, sizeof(u32))};
  if (batch.indexed()) {
    launch_pieces<KeyFormat<Key, piece_index_bytes>>(job, shape, workspace);
  } else {
    launch_pieces<KeyFormat<Key, 0>>(job, shape, workspace);
  }
}

}  // namespace lexrow::cuda
