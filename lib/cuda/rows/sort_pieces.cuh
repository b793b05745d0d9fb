// One read and one write of each row: a team loads it striped, sorts it in registers, and stores it
// through shared memory.
#pragma once

#include <algorithm>
#include <bit>
#include <type_traits>

#include "cuda/block/store_runs.cuh"
#include "cuda/block/team_sort.cuh"
#include "cuda/rows/format.cuh"
#include "cuda/rows/kernels.hpp"

namespace lexrow::cuda {

LEXROW_HOST_DEVICE constexpr u32 vector_width(u32 value_bytes) { return value_bytes == 8 ? 2 : 4; }

struct PieceJob {
  Batch batch;
  Arrays to;
  u32 piece_size;
  u64 pieces_per_row;
  u32 lanes_log2;
  // Whether every piece is a whole number of aligned vectors.
  bool input_vectors;
  bool value_vectors;
  bool order_vectors;
};

struct Piece {
  Row row;
  u64 first_column;
  u32 size;
};

__device__ inline Piece piece_of_team(const PieceJob& job) {
  const u64 team = thread_index() >> job.lanes_log2;
  if (job.pieces_per_row == 1) {
    const Row row = job.batch[team];
    return {row, 0, static_cast<u32>(row.size)};
  }
  const Row row = job.batch[team / job.pieces_per_row];
  const u64 first = min(team % job.pieces_per_row * job.piece_size, row.size);
  return {row, first, static_cast<u32>(min(row.size - first, u64{job.piece_size}))};
}

/// Reads `Width` values at a time, striped over the team. The order of the items does not matter.
template <u32 Width, class Format, int N>
__device__ void load_items(typename Format::Item (&items)[N], const Format& format,
                           const typename Format::Value* values, u32 size, u32 lanes) {
  struct alignas(Width * sizeof(*values)) Unit {
    typename Format::Value values[Width];
  };
  const u32 lane = threadIdx.x & (lanes - 1);
  Unit units[N / Width];
#pragma unroll
  for (u32 u = 0; u < N / Width; ++u) {
#pragma unroll
    for (auto& value : units[u].values) value = format.largest();
    const u32 unit = u * lanes + lane;
    if (unit < size / Width) units[u] = reinterpret_cast<const Unit*>(values)[unit];
  }
#pragma unroll
  for (u32 i = 0; i < N; ++i) {
    const u32 column = (i / Width * lanes + lane) * Width + i % Width;
    items[i] = format.item(units[i / Width].values[i % Width], column);
  }
}

template <class Format, int N>
__device__ void store_items(const typename Format::Item (&items)[N], const Format& format,
                            const PieceJob& job, const Piece& piece, void* shared) {
  using Value = typename Format::Value;
  const u32 first = (threadIdx.x & ((1U << job.lanes_log2) - 1)) * N;
  const u32 kept = min(u64{piece.size}, job.batch.kept);
  const u32 size = min(kept - min(kept, first), u32{N});

  if (!Format::indexed || job.to.values != nullptr) {
    const Value* input = reinterpret_cast<const Value*>(job.batch.input.values) +
                         piece.row.values_in(job.batch.input) + piece.first_column;
    std::conditional_t<sizeof(Value) == 8, u64, u32> values[N];
#pragma unroll
    for (int i = 0; i < N; ++i) values[i] = format.value(items[i], input, piece.size);
    const block::Run run(piece.row.values_in(job.to) + piece.first_column + first, size);
    const block::StagedRuns staged(values, run, shared);
    auto* out = reinterpret_cast<Value*>(job.to.values);
    if constexpr (sizeof(Value) >= 4) {
      job.value_vectors ? staged.store_vectors(out) : staged.store_values(out);
    } else {
      staged.store_values(out);
    }
  }

  if constexpr (Format::indexed) {
    u32 columns[N];
#pragma unroll
    for (int i = 0; i < N; ++i) columns[i] = piece.first_column + Format::column(items[i]);
    const block::Run run(piece.row.order_in(job.to) + piece.first_column + first, size);
    const block::StagedRuns staged(columns, run, shared);
    if (job.to.order.width == sizeof(u64)) {
      staged.store_values(reinterpret_cast<u64*>(job.to.order.data));
    } else {
      auto* out = reinterpret_cast<u32*>(job.to.order.data);
      job.order_vectors ? staged.store_vectors(out) : staged.store_values(out);
    }
  }
}

template <class Format, int N>
__global__ __launch_bounds__(most_threads(Format::parts* N)) void sort_pieces_kernel(PieceJob job,
                                                                                     Format format) {
  using Value = typename Format::Value;
  extern __shared__ uint4 shared[];
  const u32 lanes = 1U << job.lanes_log2;
  const Piece piece = piece_of_team(job);
  const Value* input = reinterpret_cast<const Value*>(job.batch.input.values) +
                       piece.row.values_in(job.batch.input) + piece.first_column;

  typename Format::Item items[N];
  if (job.input_vectors) {
    load_items<vector_width(sizeof(Value))>(items, format, input, piece.size, lanes);
  } else {
    load_items<1>(items, format, input, piece.size, lanes);
  }
  block::team_sort(items, lanes, shared);

  constexpr u32 warp_vectors = warp_size * block::store_runs_bytes(Format::parts * N) / 16;
  store_items(items, format, job, piece, shared + threadIdx.x / warp_size * warp_vectors);
}

template <class Format, int N = 4>
void launch_sort_pieces(const PieceJob& job, Shape shape, const Workspace& workspace) {
  if constexpr (N < most_items(Format::parts)) {
    if (shape.items > N) return launch_sort_pieces<Format, N + 4>(job, shape, workspace);
  }
  const u32 threads = std::max(shape.lanes, tuning::row_block_threads);
  Grid grid = grid_for(job.batch.rows * job.pieces_per_row * shape.lanes, threads);
  grid.shared_bytes = threads * block::store_runs_bytes(Format::parts * N);
  launch(workspace, sort_pieces_kernel<Format, N>, grid, job, Format(job.batch));
}

template <class Key>
void RowKernels<Key>::sort_pieces(const Batch& batch, u32 piece_size, Shape shape, const Arrays& to,
                                  const Workspace& workspace) {
  const auto in_vectors = [&](const u8* data, u64 stride, u64 size, u64 bytes) {
    const u64 counts = stride | size | batch.columns | piece_size;
    return batch.segments == nullptr && reinterpret_cast<std::uintptr_t>(data) % 16 == 0 &&
           counts % vector_width(bytes) == 0;
  };
  const PieceJob job{
      .batch = batch,
      .to = to,
      .piece_size = piece_size,
      .pieces_per_row = divide_up(batch.columns, piece_size),
      .lanes_log2 = static_cast<u32>(std::countr_zero(shape.lanes)),
      .input_vectors = in_vectors(batch.input.values, batch.input.values_stride, 0, sizeof(Key)),
      .value_vectors = in_vectors(to.values, to.values_stride, batch.kept, sizeof(Key)),
      .order_vectors = in_vectors(to.order.data, to.order_stride, batch.kept, sizeof(u32))};
  if (batch.indexed()) {
    launch_sort_pieces<Format<Key, piece_index_bytes(sizeof(Key), true)>>(job, shape, workspace);
  } else {
    launch_sort_pieces<Format<Key, 0>>(job, shape, workspace);
  }
}

}  // namespace lexrow::cuda
