// After a sort each lane holds a run of consecutive values. Stored as they are, a warp's writes
// would touch 32 cache lines at a time, so they are transposed through shared memory first.
#pragma once

#include "cuda/block/shared_layout.hpp"
#include "cuda/launch.cuh"

namespace lexrow::cuda::block {

/// Where a lane's values go, and how many of them do.
class Run {
 public:
  __device__ Run(u64 offset, u32 size) : bits_(offset << 8 | size) {}

  [[nodiscard]] __device__ u64 offset() const { return bits_ >> 8; }
  [[nodiscard]] __device__ u32 size() const { return bits_ & 0xFF; }

 private:
  u64 bits_;
};

template <class T>
struct alignas(16) Vector {
  static constexpr u32 size = 16 / sizeof(T);
  T values[size];
};

/// One warp's runs in shared memory. `T` is 32 or 64 bits wide.
template <class T, u32 N>
class StagedRuns {
 public:
  /// Every lane of the warp must call. `shared` has `store_runs_bytes` for each of them.
  __device__ StagedRuns(const T (&values)[N], Run run, void* shared)
      : vectors_(static_cast<Vector<T>*>(shared)),
        runs_(reinterpret_cast<Run*>(vectors_ + warp_size * pitch)) {
    __syncwarp();
    runs_[lane_index()] = run;
#pragma unroll
    for (u32 v = 0; v < N / per_vector; ++v) {
      Vector<T> vector;
#pragma unroll
      for (u32 i = 0; i < per_vector; ++i) vector.values[i] = values[v * per_vector + i];
      vectors_[lane_index() * pitch + v] = vector;
    }
    __syncwarp();
  }

  /// Every run must start and end on a 16-byte boundary.
  __device__ void store_vectors(T* out) const {
    constexpr u32 units = N / per_vector;
#pragma unroll
    for (u32 step = 0; step < units; ++step) {
      const u32 unit = step * warp_size + lane_index();
      const u32 owner = unit / units;
      const u32 v = unit % units;
      const Run run = runs_[owner];
      if (v * per_vector >= run.size()) continue;
      reinterpret_cast<Vector<T>*>(out + run.offset())[v] = vectors_[owner * pitch + v];
    }
  }

  template <class Out>
  __device__ void store_values(Out* out) const {
    const T* values = reinterpret_cast<const T*>(vectors_);
#pragma unroll 4
    for (u32 step = 0; step < N; ++step) {
      const u32 unit = step * warp_size + lane_index();
      const u32 owner = unit / N;
      const u32 i = unit % N;
      const Run run = runs_[owner];
      if (i < run.size()) out[run.offset() + i] = values[owner * pitch * per_vector + i];
    }
  }

 private:
  static constexpr u32 per_vector = Vector<T>::size;
  static constexpr u32 pitch = shared_pitch(N * sizeof(T) / 4);

  Vector<T>* vectors_;
  Run* runs_;
};

}  // namespace lexrow::cuda::block
