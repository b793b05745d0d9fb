// Finishes the sort of items that each lie within a few places of their own.
#pragma once

#include "cuda/block/register_network.cuh"
#include "cuda/block/shared_layout.hpp"

namespace lexrow::cuda::block {

/// A block's items in shared memory, as a strip of N consecutive places for each thread.
template <class Item, int N>
class Strips {
 public:
  __device__ explicit Strips(uint4* shared) : strips_(reinterpret_cast<Strip*>(shared)) {}

  __device__ Item& operator[](u32 place) const { return strips_[place / N].items[place % N]; }

  /// Each round sorts every strip, and merges each half of it with the half of its neighbour that
  /// it touches. Gives this thread its strip, and returns whether the block is then in order.
  __device__ bool sort(Item (&items)[N]) const {
#pragma unroll 1
    for (u32 round = 1;; ++round) {
#pragma unroll
      for (int i = 0; i < N; ++i) items[i] = strips_[threadIdx.x].items[i];
      RegisterNetwork<N, false>::run(items);
      write(items);
      if (threadIdx.x > 0) merge_half<0>(items, strips_[threadIdx.x - 1]);
      if (threadIdx.x + 1 < blockDim.x) merge_half<half>(items, strips_[threadIdx.x + 1]);

      // The merges leave only the middle of each strip in doubt.
      const u32 faults = __syncthreads_count(items[half] < items[half - 1]);
      const bool hopeless = faults * tuning::bucket_threads_per_fault > blockDim.x;
      if (faults == 0 || hopeless || round == tuning::bucket_rounds) return faults == 0;
      write(items);
    }
  }

 private:
  static constexpr int half = N / 2;

  union alignas(16) Strip {
    Item items[N];
    uint4 pitch[shared_pitch(Item::parts * N)];
  };

  __device__ void write(const Item (&items)[N]) const {
#pragma unroll
    for (int i = 0; i < N; ++i) strips_[threadIdx.x].items[i] = items[i];
    __syncthreads();
  }

  template <int First>
  __device__ static void merge_half(Item (&items)[N], const Strip& neighbour) {
    Item mine[half];
#pragma unroll
    for (int i = 0; i < half; ++i) {
      mine[i] = items[First + i];
      keep(First > 0, mine[i], neighbour.items[N - 1 - First - i]);
    }
    RegisterNetwork<half, true>::run(mine);
#pragma unroll
    for (int i = 0; i < half; ++i) items[First + i] = mine[i];
  }

  Strip* strips_;
};

}  // namespace lexrow::cuda::block
