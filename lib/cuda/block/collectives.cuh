// Sums and bounds over a block whose size is known only at run time. Every thread must call, and
// `per_warp` is shared memory that no thread is still reading.
#pragma once

#include "cuda/launch.cuh"

namespace lexrow::cuda::block {

/// The sum of the values of this lane and those before it, within a team of `lanes`.
__device__ inline u32 sum_through_lane(u32 value, u32 lanes = warp_size) {
#pragma unroll
  for (u32 distance = 1; distance < warp_size; distance *= 2) {
    const u32 before = __shfl_up_sync(all_lanes, value, distance);
    if ((lane_index() & (lanes - 1)) >= distance) value += before;
  }
  return value;
}

__device__ inline u32 sum_of_warp(u32 value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(all_lanes, value);
#else
  return __shfl_sync(all_lanes, sum_through_lane(value), warp_size - 1);
#endif
}

/// The sum of the values of the threads before this one.
__device__ inline u32 sum_before_thread(u32 value, u32* per_warp) {
  const u32 warp = threadIdx.x / warp_size;
  const u32 through = sum_through_lane(value);
  if (lane_index() == warp_size - 1) per_warp[warp] = through;
  __syncthreads();
  return sum_of_warp(lane_index() < warp ? per_warp[lane_index()] : 0) + through - value;
}

template <class Key>
struct Bounds {
  Key lowest = ~Key{0};
  Key highest = 0;

  __device__ void include(Bounds other) {
    lowest = min(lowest, other.lowest);
    highest = max(highest, other.highest);
  }
};

template <class Key>
__device__ Bounds<Key> bounds_of_warp(Bounds<Key> bounds) {
#if __CUDA_ARCH__ >= 800
  if constexpr (sizeof(Key) == 4) {
    return {__reduce_min_sync(all_lanes, bounds.lowest),
            __reduce_max_sync(all_lanes, bounds.highest)};
  } else
#endif
  {
#pragma unroll
    for (u32 distance = 1; distance < warp_size; distance *= 2) {
      bounds.include({__shfl_xor_sync(all_lanes, bounds.lowest, distance),
                      __shfl_xor_sync(all_lanes, bounds.highest, distance)});
    }
    return bounds;
  }
}

template <class Key>
__device__ Bounds<Key> bounds_of_block(Bounds<Key> bounds, Bounds<Key>* per_warp) {
  bounds = bounds_of_warp(bounds);
  if (lane_index() == 0) per_warp[threadIdx.x / warp_size] = bounds;
  __syncthreads();
  return bounds_of_warp(lane_index() * warp_size < blockDim.x ? per_warp[lane_index()] : bounds);
}

}  // namespace lexrow::cuda::block
