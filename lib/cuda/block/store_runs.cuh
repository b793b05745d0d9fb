// After a sort each lane holds a run of consecutive values. Stored as they are, a warp's writes
// would touch 32 cache lines at a time, so they are transposed through shared memory first.
#pragma once

#include <type_traits>

#include "cuda/block/shared_layout.hpp"
#include "cuda/launch.cuh"

namespace lexrow::cuda::block {

/// Where a lane's values go, and how many of them do.
template <class Out>
struct alignas(16) Run {
  Out* to;
  u32 size;
};

/// One warp's runs in shared memory. `T` is 32 or 64 bits wide, and is converted to `Out`.
template <class T, u32 N, class Out>
class StagedRuns {
 public:
  /// Every lane of the warp must call. `shared` has `store_runs_bytes` for each of them.
  __device__ StagedRuns(const T (&values)[N], Run<Out> run, uint4* shared)
      : vectors_(shared), runs_(reinterpret_cast<Run<Out>*>(shared + warp_size * pitch)) {
    __syncwarp();
    runs_[lane_index()] = run;
#pragma unroll
    for (u32 v = 0; v < N / per_vector; ++v) {
      vectors_[lane_index() * pitch + v] = make_vector(&values[v * per_vector]);
    }
    __syncwarp();
  }

  /// `Out` is no wider than `T`, and every run is a whole number of aligned `OutVector`s.
  __device__ void store_vectors() const {
    store<N / per_vector, pitch, OutVector>(vectors_, per_vector);
  }

  __device__ void store_values() const {
    store<N, pitch * per_vector, Out>(reinterpret_cast<const T*>(vectors_), 1);
  }

 private:
  static constexpr u32 per_vector = sizeof(uint4) / sizeof(T);
  static constexpr u32 pitch = shared_pitch(N * sizeof(T) / 4);

  /// The values of one staged vector, as they are stored.
  using OutVector =
      std::conditional_t<sizeof(Out) == 1, u32, std::conditional_t<sizeof(Out) == 2, uint2, uint4>>;

  __device__ static Out narrow(T value) { return value; }
  __device__ static OutVector narrow(uint4 v) {
    if constexpr (sizeof(Out) == 1) {
      return __byte_perm(__byte_perm(v.x, v.y, 0x40), __byte_perm(v.z, v.w, 0x40), 0x5410);
    } else if constexpr (sizeof(Out) == 2) {
      return {__byte_perm(v.x, v.y, 0x5410), __byte_perm(v.z, v.w, 0x5410)};
    } else {
      return v;
    }
  }

  __device__ static uint4 make_vector(const u32* values) {
    return make_uint4(values[0], values[1], values[2], values[3]);
  }
  __device__ static uint4 make_vector(const u64* values) {
    return make_uint4(values[0], values[0] >> 32, values[1], values[1] >> 32);
  }

  /// Each lane has staged `Units` units, of `unit_size` values each.
  template <u32 Units, u32 Pitch, class OutUnit, class Unit>
  __device__ void store(const Unit* staged, u32 unit_size) const {
#pragma unroll
    for (u32 step = 0; step < Units; ++step) {
      const u32 unit = step * warp_size + lane_index();
      const u32 owner = unit * (0x10000 / Units + 1) >> 16;  // Exact for these few.
      const u32 i = unit - owner * Units;
      const Run<Out> run = runs_[owner];
      const Unit content = staged[unit + owner * (Pitch - Units)];
      __builtin_assume(__isGlobal(run.to));
      if (i * unit_size < run.size) reinterpret_cast<OutUnit*>(run.to)[i] = narrow(content);
    }
  }

  uint4* vectors_;
  Run<Out>* runs_;
};

}  // namespace lexrow::cuda::block
