// A sort by a whole block for items that are spread evenly between two known bounds.
//
// An item's distance from the lower bound gives it a bin, and there are as many bins as places.
// Once the bins lie end to end, each item counts the few in its own that come before it.
#pragma once

#include "cuda/block/item.cuh"
#include "cuda/block/key_scale.cuh"
#include "cuda/block/tuning.hpp"

namespace lexrow::cuda::block {

/// Lies in shared memory. Thread t has the items t, t + `Threads` and so on, up to N of them. N is
/// odd, so that the threads' shares of the bins fall into different banks.
template <u32 Threads, int N, int Parts>
class InterpolationSort {
  using Scale = KeyScale<typename Item<Parts>::Number>;
  static constexpr u32 bins = Threads * N;

 public:
  /// Writes the `size` items to `sorted`, which is shared memory too. If they crowd into few bins,
  /// it returns false and leaves them as they are. Every thread of the block must call, and every
  /// warp with the same samples from all over the input, one in each lane.
  __device__ bool operator()(Item<Parts> (&items)[N], u32 size, Item<Parts> sample,
                             Item<Parts> lowest, Item<Parts> highest, Item<Parts>* sorted) {
    const Scale scale({lowest.number(), highest.number()}, bins);
    const auto bin_of = [&](const Item<Parts>& item) -> u32 { return scale(item.number()) >> 32; };
    const bool collides = __popc(__match_any_sync(all_lanes, bin_of(sample))) > 1;
    const int collisions = __popc(__ballot_sync(all_lanes, collides));
    if (collisions > tuning::most_colliding_samples) return false;
#pragma unroll
    for (u32 i = 0; i < N; ++i) starts_[i * Threads + threadIdx.x] = 0;
    __syncthreads();

    // 1. Each item takes a place within its bin. The places add up to the work of step 3.
    u32 places[N]{};
    int excess = 0;
    for_own(size, [&](u32 i, u32 /*at*/) {
      const u32 bin = bin_of(items[i]);
      const u32 place = atomicAdd(&starts_[bin], 1);
      places[i] = place << 16 | bin;
      excess += place - tuning::crowded_bin;
    });
    if (__syncthreads_count(excess > 0) > static_cast<int>(Threads / 3)) return false;

    // 2. Lay the bins end to end, and move the items there.
    lay_out_bins();
    for_own(size, [&](u32 i, u32 /*at*/) {
      sorted[starts_[places[i] & 0xFFFF] + (places[i] >> 16)] = items[i];
    });
    __syncthreads();

    // Copies of a bare key are in order however they lie, so where there are many, most bins are.
    const bool skips_sorted_bins = Parts == 1 && collisions > 2;
    if (skips_sorted_bins) {
      for_own(size, [&](u32 /*i*/, u32 at) {
        if (at > 0 && sorted[at] < sorted[at - 1]) atomicOr(&starts_[bin_of(sorted[at])], unsorted);
      });
      __syncthreads();
    }

    // 3. Rank each item within its bin. Neighbouring lanes read the same ones.
    for_own(size, [&](u32 i, u32 at) {
      items[i] = sorted[at];
      places[i] = at;
      const u32 bin = bin_of(items[i]);
      if (skips_sorted_bins && starts_[bin] < unsorted) return;
      const u32 end = start(bin + 1);
      u32 rank = start(bin);
#pragma unroll 1
      for (u32 j = rank; j < end; ++j) rank += comes_before(sorted[j], j < at, items[i]);
      places[i] = rank;
    });
    __syncthreads();
    for_own(size, [&](u32 i, u32 /*at*/) { sorted[places[i]] = items[i]; });
    __syncthreads();
    return true;
  }

 private:
  static constexpr u32 unsorted = 1U << 31;  ///< A flag in a bin's start.

  [[nodiscard]] __device__ u32 start(u32 bin) const {
    return Parts == 1 ? starts_[bin] & ~unsorted : starts_[bin];
  }

  template <class Step>
  __device__ static void for_own(u32 size, const Step& step) {
#pragma unroll
    for (u32 i = 0; i < N; ++i) {
      if (i * Threads + threadIdx.x >= size) break;
      step(i, i * Threads + threadIdx.x);
    }
  }

  __device__ void lay_out_bins() {
    u32* const own = starts_ + threadIdx.x * N;
    u32 counts[N];
    u32 total = 0;
#pragma unroll
    for (u32 i = 0; i < N; ++i) total += counts[i] = own[i];
    u32 next = sum_before_thread(total, per_warp_);
#pragma unroll
    for (u32 i = 0; i < N; ++i) {
      own[i] = next;
      next += counts[i];
    }
    if (threadIdx.x == Threads - 1) starts_[bins] = next;
    __syncthreads();
  }

  u32 starts_[bins + 1];
  u32 per_warp_[warp_size];
};

}  // namespace lexrow::cuda::block
