// Merges sorted runs with no shared memory. The smaller of a[i] and b[n - 1 - i], for each i below
// n, are the n smallest items of both runs and form a bitonic sequence, which a warp sorts in its
// registers. Loads and stores are striped, and so coalesced.
#pragma once

#include <algorithm>

#include "cuda/block/team_sort.cuh"
#include "cuda/rows/format.cuh"
#include "cuda/rows/kernels.hpp"

namespace lexrow::cuda {

/// The output of one warp.
constexpr u32 merge_span = warp_size * tuning::merge_items * tuning::merge_steps;

struct MergeJob {
  Batch batch;
  Arrays from;
  Arrays to;
  u64 run_size;
  u64 pairs_per_row;
  u64 spans_per_pair;
};

template <class Format>
struct SortedRun {
  const typename Format::Value* values;
  const u32* columns;
  u64 size;

  __device__ SortedRun(const MergeJob& job, const Row& row, u64 first)
      : values(reinterpret_cast<decltype(values)>(job.from.values) + row.values_in(job.from) +
               first),
        columns(reinterpret_cast<const u32*>(job.from.order.data) + row.order_in(job.from) + first),
        size(min(min(job.run_size, job.batch.kept), row.size - min(row.size, first))) {}

  [[nodiscard]] __device__ typename Format::Item at(u64 i, const Format& format) const {
    return format.item(i < size ? values[i] : format.largest(),
                       Format::indexed && i < size ? columns[i] : ~0U);
  }

  __device__ void skip(u64 count) {
    values += count;
    columns += count;
    size -= min(size, count);
  }
};

/// How many of the `rank` smallest items of both runs are in `a`. Each lane tries one split.
template <class Format>
__device__ u64 find_split(const SortedRun<Format>& a, const SortedRun<Format>& b, u64 rank,
                          const Format& format) {
  u64 low = rank - min(rank, b.size);
  u64 high = min(rank, a.size);
  while (low < high) {
    const u64 step = divide_up(high - low, warp_size);
    const u64 i = low + (lane_index() + 1) * step - 1;
    const bool taken = i < high && !(b.at(rank - 1 - i, format) < a.at(i, format));
    low += __popc(__ballot_sync(all_lanes, taken)) * step;
    high = min(high, low + step - 1);
  }
  return low;
}

/// Takes the next items off the two runs, sorted and striped over the warp.
template <class Format, int N>
__device__ void take_smallest(typename Format::Item (&items)[N], SortedRun<Format>& a,
                              SortedRun<Format>& b, const Format& format) {
  u32 from_b = 0;
#pragma unroll
  for (u32 i = 0; i < N; ++i) {
    const u32 position = i * warp_size + lane_index();
    items[i] = a.at(position, format);
    const auto other = b.at(N * warp_size - 1 - position, format);
    from_b += other < items[i];
    block::keep(true, items[i], other);
  }
#pragma unroll
  for (u32 distance = 1; distance < warp_size; distance *= 2) {
    from_b += __shfl_xor_sync(all_lanes, from_b, distance);
  }
  a.skip(N * warp_size - from_b);
  b.skip(from_b);
  block::sort_striped_bitonic(items);
}

template <class Format>
__global__ void merge_runs_kernel(MergeJob job, Format format) {
  using Value = typename Format::Value;
  const u64 warp = thread_index() / warp_size;
  const u64 pair = warp / job.spans_per_pair;
  const Row row = job.batch[pair / job.pairs_per_row];
  const u64 pair_begin = pair % job.pairs_per_row * 2 * job.run_size;
  SortedRun<Format> a(job, row, pair_begin);
  SortedRun<Format> b(job, row, pair_begin + job.run_size);

  const u64 rank = warp % job.spans_per_pair * merge_span;
  const u64 pair_size = min(a.size + b.size, job.batch.kept);
  if (rank >= pair_size) return;
  const u32 size = min(pair_size - rank, u64{merge_span});
  const u64 split = find_split(a, b, rank, format);
  a.skip(split);
  b.skip(rank - split);

  const Value* input =
      reinterpret_cast<const Value*>(job.batch.input.values) + row.values_in(job.batch.input);
  Value* values =
      reinterpret_cast<Value*>(job.to.values) + row.values_in(job.to) + pair_begin + rank;
  const core::Indices order = job.to.order + (row.order_in(job.to) + pair_begin + rank);
#pragma unroll 1
  for (u32 done = 0; done < size; done += tuning::merge_items * warp_size) {
    typename Format::Item items[tuning::merge_items];
    take_smallest(items, a, b, format);
#pragma unroll
    for (u32 i = 0; i < tuning::merge_items; ++i) {
      const u32 at = done + i * warp_size + lane_index();
      if (at >= size) continue;
      if (Format::indexed) order.set(at, Format::column(items[i]));
      if (!Format::indexed || job.to.values) values[at] = format.value(items[i], input, row.size);
    }
  }
}

template <class Key>
void RowKernels<Key>::merge_runs(const Batch& batch, u64 run_size, const Arrays& from,
                                 const Arrays& to, const Workspace& workspace) {
  const MergeJob job{.batch = batch,
                     .from = from,
                     .to = to,
                     .run_size = run_size,
                     .pairs_per_row = divide_up(batch.columns, 2 * run_size),
                     .spans_per_pair = divide_up(std::min(2 * run_size, batch.kept), merge_span)};
  const Grid grid = grid_for(batch.rows * job.pairs_per_row * job.spans_per_pair * warp_size, 128);
  if (batch.indexed()) {
    launch(workspace, merge_runs_kernel<KeyFormat<Key, 4>>, grid, job, KeyFormat<Key, 4>(batch));
  } else {
    launch(workspace, merge_runs_kernel<KeyFormat<Key, 0>>, grid, job, KeyFormat<Key, 0>(batch));
  }
}

}  // namespace lexrow::cuda
