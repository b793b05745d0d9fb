// One read and one write of each row, with the whole sort in registers between them.
#pragma once

#include <algorithm>
#include <bit>

#include "cuda/block/proxy_sort.cuh"
#include "cuda/block/team_sort.cuh"
#include "cuda/rows/format.cuh"
#include "cuda/rows/kernels.hpp"
#include "cuda/rows/piece_io.cuh"

namespace lexrow::cuda {

template <class Format, int N, u32 Registers>
__global__ __launch_bounds__(most_threads(Registers)) void sort_pieces_kernel(
    const __grid_constant__ PieceJob job, Format format) {
  extern __shared__ uint4 shared[];
  constexpr u32 warp_vectors = warp_size * block::store_runs_bytes(Registers) / sizeof(uint4);
  uint4* warp_shared = shared + threadIdx.x / warp_size * warp_vectors;
  const Piece<N> piece(job, warp_shared);
  typename Format::Item items[N];
  piece.load(items, format);
  bool sorted = false;
  if constexpr (std::is_same_v<Format, KeyFormat<u64, 0>> && N >= tuning::proxy_least_items) {
    // Integers too often differ only in their low halves.
    sorted = job.batch.type == Type::float64 && piece.lanes() <= warp_size &&
             block::sort_by_proxy(items, piece.lanes(), warp_shared);
  }
  if (!sorted) block::team_sort(items, piece.lanes(), shared);
  piece.store(items, format);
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
    launch_sort_pieces<KeyFormat<Key, piece_index_bytes>>(job, shape, workspace);
  } else {
    launch_sort_pieces<KeyFormat<Key, 0>>(job, shape, workspace);
  }
}

}  // namespace lexrow::cuda
