// Sums and bounds over a block whose size is known only at run time. Every thread must call, and
// `per_warp` is shared memory that no thread is still reading.
#pragma once

#include "cuda/launch.cuh"

namespace lexrow::cuda::block {

__device__ inline u32 sum_through_lane(u32 value) {
#pragma unroll
  for (u32 distance = 1; distance < warp_size; distance *= 2) {
    const u32 before = __shfl_up_sync(all_lanes, value, distance);
    if (lane_index() >= distance) value += before;
  }
  return value;
}

/// The sum of the values of the threads before this one.
__device__ inline u32 sum_before_thread(u32 value, u32* per_warp) {
  const u32 warp = threadIdx.x / warp_size;
  const u32 through = sum_through_lane(value);
  if (lane_index() == warp_size - 1) per_warp[warp] = through;
  __syncthreads();
  const u32 warps_before = sum_through_lane(lane_index() < warp ? per_warp[lane_index()] : 0);
  return __shfl_sync(all_lanes, warps_before, warp_size - 1) + through - value;
}

struct Bounds {
  u32 lowest = ~0U;
  u32 highest = 0;

  __device__ void include(Bounds other) {
    lowest = min(lowest, other.lowest);
    highest = max(highest, other.highest);
  }
};

__device__ inline Bounds bounds_of_warp(Bounds bounds) {
#pragma unroll
  for (u32 distance = 1; distance < warp_size; distance *= 2) {
    bounds.include({__shfl_xor_sync(all_lanes, bounds.lowest, distance),
                    __shfl_xor_sync(all_lanes, bounds.highest, distance)});
  }
  return bounds;
}

__device__ inline Bounds bounds_of_block(Bounds bounds, Bounds* per_warp) {
  bounds = bounds_of_warp(bounds);
  if (lane_index() == 0) per_warp[threadIdx.x / warp_size] = bounds;
  __syncthreads();
  return bounds_of_warp(lane_index() * warp_size < blockDim.x ? per_warp[lane_index()] : bounds);
}

}  // namespace lexrow::cuda::block
