#include "cuda/launch.cuh"
#include "cuda/rows/segments.hpp"

namespace lexrow::cuda {
namespace {

constexpr u32 bin_count = 128;
constexpr u32 threads = 1024;

/// The bounds run 4, 6, 8, 12, 16, 24 and so on.
constexpr u64 bound_of(u32 bin) { return u64{4 + bin % 2 * 2} << bin / 2; }

__device__ u32 bin_of(u64 size) {
  if (size <= 4) return 0;
  const u32 top_bit = 63 - __clzll(size - 1);
  return 2 * top_bit - 3 + ((size - 1) >> (top_bit - 1) & 1);
}

struct Cursors {
  Atomic64 next[bin_count];
};

/// Advances each bin's cursor by its segments, and lists them there unless `list` is null.
__global__ void deal_segments(jobs::Indices offsets, u64 count, u64 shortest, Cursors* cursors,
                              u64* list) {
  __shared__ u32 sizes[bin_count];
  __shared__ u64 starts[bin_count];
  if (threadIdx.x < bin_count) sizes[threadIdx.x] = 0;
  __syncthreads();

  const u64 segment = thread_index();
  const u64 size = segment < count ? offsets[segment + 1] - offsets[segment] : 0;
  const u32 bin = bin_of(size);
  const u32 rank = size >= shortest ? atomicAdd(&sizes[bin], 1) : 0;
  __syncthreads();

  if (threadIdx.x < bin_count && sizes[threadIdx.x] > 0) {
    starts[threadIdx.x] = atomicAdd(&cursors->next[threadIdx.x], sizes[threadIdx.x]);
  }
  __syncthreads();
  if (list != nullptr && size >= shortest) list[starts[bin] + rank] = segment;
}

}  // namespace

Bins bin_segments(jobs::Indices offsets, u64 count, u64 shortest, const Workspace& workspace) {
  const auto cursors = workspace.take_zeroed<Cursors>(1);
  const Grid grid = grid_for(count, threads);
  launch(workspace, deal_segments, grid, offsets, count, shortest, cursors.data(), nullptr);
  const Cursors sizes = workspace.fetch(cursors.data());

  Bins result{.storage = workspace.take<u64>(count)};
  Cursors starts{};
  u64 start = 0;
  for (u32 bin = 0; bin < bin_count; start += sizes.next[bin++]) {
    starts.next[bin] = start;
    if (sizes.next[bin] == 0) continue;
    result.bins.push_back({result.storage.data() + start, sizes.next[bin], bound_of(bin)});
  }
  workspace.copy(cursors.data(), &starts, sizeof starts);
  launch(workspace, deal_segments, grid, offsets, count, shortest, cursors.data(),
         result.storage.data());
  return result;
}

}  // namespace lexrow::cuda
