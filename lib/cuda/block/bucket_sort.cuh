// A sort by a whole block whose cost for each item does not grow with their number.
//
// A histogram over a few bins estimates each item's rank. The items are dealt into buckets by that
// estimate, about two to a bucket, which leaves each within a few places of its own. A network in
// each thread, and one merge with its neighbours, do the rest.
#pragma once

#include "cuda/block/collectives.cuh"
#include "cuda/block/team_sort.cuh"

namespace lexrow::cuda::block {

template <int Parts, int N, int Least>
class BucketSort {
 public:
  /// The block has `size` items, and this thread's first `own` are among them. The others are
  /// padding, which costs a test past the first `Least`. `shared` has `store_runs_bytes` for each
  /// thread.
  __device__ BucketSort(Item<Parts> (&items)[N], u32 own, u32 size, uint4* shared)
      : items_(items),
        own_(own),
        size_(size),
        bins_(reinterpret_cast<u32*>(shared)),
        buckets_(bins_ + blockDim.x * bins_per_thread),
        per_warp_(buckets_ + blockDim.x * buckets_per_thread),
        strips_(reinterpret_cast<Strip*>(shared)) {}

  /// Leaves the items as `team_sort` does. If a bucket is too full, as when a value repeats many
  /// times, or a thread has fewer than `Least` items, it returns false and leaves them untouched.
  __device__ bool operator()() {
    if (size_ < blockDim.x * Least) return false;
    own_counters<bins_per_thread>(bins_) = {};
    own_counters<buckets_per_thread>(buckets_) = {};
    const Scale scale = find_scale();
    count_bins(scale);
    share_out_buckets();
    count_buckets(scale);
    if (!place_buckets()) return false;
    deal();
    RegisterNetwork<N, false>::run(items_);
    merge_with_neighbours();
    return true;
  }

 private:
  static constexpr u32 registers = Parts * N;
  static constexpr int half = N / 2;

  // Odd numbers of vectors, so that threads read their own without bank conflicts.
  static constexpr u32 bins_per_thread = 4;
  static constexpr u32 buckets_per_thread = registers <= 24 ? 12 : 20;
  static_assert(4 * (bins_per_thread + buckets_per_thread + 3) <= store_runs_bytes(registers));

  template <u32 Count>
  struct alignas(16) Counters {
    u32 at[Count];
  };

  /// One thread's items.
  union alignas(16) Strip {
    Item<Parts> items[N];
    uint4 pitch[shared_pitch(registers)];
  };

  /// Maps an item to its bin, in the top half, and to its fraction of that bin below.
  struct Scale {
    u32 lowest;
    u32 factor;

    __device__ u64 operator()(const Item<Parts>& item) const {
      return u64{item.part[Parts - 1] - lowest} * factor;
    }
  };

  template <u32 Count>
  __device__ static Counters<Count>& own_counters(u32* counters) {
    return reinterpret_cast<Counters<Count>*>(counters)[threadIdx.x];
  }

  template <class Step>
  __device__ void for_own_items(const Step& step) {
#pragma unroll
    for (u32 i = 0; i < N; ++i) {
      if (i < Least || i < own_) step(i);
    }
  }

  [[nodiscard]] __device__ u32 tag(u32 i) const {
    return __byte_perm(tags_[i / 2], 0, i % 2 == 0 ? 0x4410 : 0x4432);
  }
  __device__ void set_tag(u32 i, u32 value) {
    tags_[i / 2] = __byte_perm(tags_[i / 2], value, i % 2 == 0 ? 0x3254 : 0x5410);
  }

  __device__ Scale find_scale() {
    Bounds bounds;
    for_own_items(
        [&](u32 i) { bounds.include({items_[i].part[Parts - 1], items_[i].part[Parts - 1]}); });
    bounds = bounds_of_block(bounds, reinterpret_cast<Bounds*>(per_warp_ + warp_size));
    // A little short of the last bin's end, to leave room for rounding.
    const float span = static_cast<float>(blockDim.x) * (bins_per_thread * 0x0.FFFp32F);
    const float range = static_cast<float>(bounds.highest - bounds.lowest) + 1;
    return {bounds.lowest, __float2uint_rz(__fdividef(span, range))};
  }

  __device__ void count_bins(Scale scale) {
    for_own_items([&](u32 i) { atomicAdd(&bins_[scale(items_[i]) >> 32], 1); });
    __syncthreads();
  }

  /// Each bin gets buckets in proportion to its items: the first above how many.
  __device__ void share_out_buckets() {
    Counters<bins_per_thread> bins = own_counters<bins_per_thread>(bins_);
    u32 total = 0;
#pragma unroll
    for (const u32 count : bins.at) total += count;
    const u32 buckets_per_item = (blockDim.x * buckets_per_thread << 16) / size_;
    u32 rank = sum_before_thread(total, per_warp_);
#pragma unroll
    for (u32& bin : bins.at) {
      const u32 first = rank * buckets_per_item >> 16;
      rank += bin;
      bin = first << 16 | ((rank * buckets_per_item >> 16) - first);
    }
    own_counters<bins_per_thread>(bins_) = bins;
    __syncthreads();
  }

  __device__ void count_buckets(Scale scale) {
    // Without this, the products of the first pass would stay in registers that a block lacks.
    scale.lowest *= opaque_one;
    for_own_items([&](u32 i) {
      const u64 scaled = scale(items_[i]);
      const u32 bin = bins_[scaled >> 32];
      const u32 bucket = (bin >> 16) + __umulhi(scaled, bin & 0xFFFF);
      atomicAdd(&buckets_[bucket], 1);
      set_tag(i, bucket);
    });
    __syncthreads();
  }

  /// Turns counts into first places. A bucket may reach at most halfway into the next thread.
  __device__ bool place_buckets() {
    Counters<buckets_per_thread>& buckets = own_counters<buckets_per_thread>(buckets_);
    u32 total = 0;
    u32 fullest = 0;
#pragma unroll
    for (const u32 count : buckets.at) {
      total += count;
      fullest = max(fullest, count);
    }
    u32 place = sum_before_thread(total, per_warp_);
#pragma unroll
    for (u32& bucket : buckets.at) {
      const u32 count = bucket;
      bucket = place;
      place += count;
    }
    return !__syncthreads_or(fullest > half + 1);
  }

  __device__ void deal() {
    for_own_items([&](u32 i) { set_tag(i, atomicAdd(&buckets_[tag(i)], 1)); });
    __syncthreads();  // The strips take the place of the counters.
    for_own_items([&](u32 i) { strips_[tag(i) / N].items[tag(i) % N] = items_[i]; });
    for (u32 place = size_ + threadIdx.x; place < blockDim.x * N; place += blockDim.x) {
      for (u32& part : strips_[place / N].items[place % N].part) part = ~0U;
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < N; ++i) items_[i] = strips_[threadIdx.x].items[i];
  }

  __device__ void merge_with_neighbours() {
#pragma unroll
    for (int i = 0; i < N; ++i) strips_[threadIdx.x].items[i] = items_[i];
    __syncthreads();
    if (threadIdx.x > 0) merge_half<0>(strips_[threadIdx.x - 1]);
    if (threadIdx.x + 1 < blockDim.x) merge_half<half>(strips_[threadIdx.x + 1]);
    __syncthreads();
  }

  template <int First>
  __device__ void merge_half(const Strip& neighbour) {
    Item<Parts> mine[half];
#pragma unroll
    for (int i = 0; i < half; ++i) {
      mine[i] = items_[First + i];
      keep(First > 0, mine[i], neighbour.items[N - 1 - First - i]);
    }
    RegisterNetwork<half, true>::run(mine);
#pragma unroll
    for (int i = 0; i < half; ++i) items_[First + i] = mine[i];
  }

  Item<Parts> (&items_)[N];
  u32 own_;
  u32 size_;
  u32* bins_;
  u32* buckets_;
  u32* per_warp_;
  Strip* strips_;
  u32 tags_[half]{};  ///< 16 bits for each item: its bucket, and later its place.
};

}  // namespace lexrow::cuda::block
