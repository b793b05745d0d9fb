// A sort by a whole block whose cost for each item does not grow with their number.
//
// A histogram over a few bins estimates each item's rank. The items are dealt into buckets by that
// estimate, about two to a bucket, which leaves each within a few places of its own. A network in
// each thread, and one merge with its neighbours, do the rest.
//
// Equal keys crowd one bucket. In a value sort they are in order however they lie. In an argsort
// they are spread over new buckets by their columns.
#pragma once

#include "cuda/block/key_scale.cuh"
#include "cuda/block/strips.cuh"
#include "cuda/block/team_sort.cuh"

namespace lexrow::cuda::block {

/// `Format` gives an item's `key` and, if it is `indexed`, its `column`.
template <class Format, int N, int Least>
class BucketSort {
  using Item = typename Format::Item;
  using Key = decltype(Format::key(Item{}));

 public:
  /// The block has `size` items, and this thread's first `own` are among them. The others are
  /// padding, which costs a test past the first `Least`. `shared` has `store_runs_bytes` for each
  /// thread.
  __device__ BucketSort(Item (&items)[N], u32 own, u32 size, uint4* shared)
      : items_(items),
        own_(own),
        size_(size),
        bins_(reinterpret_cast<u32*>(shared)),
        buckets_(bins_ + blockDim.x * bins_per_thread),
        per_warp_(buckets_ + blockDim.x * buckets_per_thread),
        strips_(shared) {}

  /// Leaves the items as `team_sort` does. If many different keys crowd one bucket, or a thread has
  /// fewer than `Least` items, it returns false and leaves them in some other order.
  __device__ bool operator()() {
    if (size_ < blockDim.x * Least) return false;
    own_counters<bins_per_thread>(bins_) = {};
    own_counters<buckets_per_thread>(buckets_) = {};
    if constexpr (sizeof(Key) == 8) forget_origins();
    // 1. Find the range of the keys. The low halves of wide ones matter only if the tops are close.
    const auto top = [&](u32 i) -> u32 { return Format::key(items_[i]) >> (8 * sizeof(Key) - 32); };
    const auto whole = [&](u32 i) { return Format::key(items_[i]); };
    const Bounds<u32> tops = range_of(warp_size, top);
    // 2. Give each item a bucket, and count the items in each.
    if (sizeof(Key) == 4 || tops.highest - tops.lowest >= bin_count()) {
      choose_buckets(tops, top);
    } else {
      choose_buckets(range_of(3 * warp_size, whole), whole);
    }
    // 3. Lay the buckets end to end, and move each item to a place within its bucket.
    if (place_buckets(roomy)) {
      spread_by_column();
      if (place_buckets(tuning::bucket_rounds * half)) return false;
    }
    deal();
    // 4. Sort each thread's N consecutive places, and mend the buckets that span two threads. A
    // bucket that spans more takes further rounds.
    return strips_.sort(items_);
  }

 private:
  static constexpr u32 registers = Item::parts * N;
  static constexpr int half = N / 2;
  static constexpr u32 roomy = half + 1;  ///< One round sorts any bucket of up to this size.

  // Odd numbers of vectors, so that threads read their own without bank conflicts.
  static constexpr u32 bins_per_thread = 4;
  static constexpr u32 buckets_per_thread = registers <= 24 ? 12 : 20;
  static_assert(4 * (bins_per_thread + buckets_per_thread + 5) <= store_runs_bytes(registers));

  template <u32 Count>
  struct alignas(16) Counters {
    u32 at[Count];
  };

  template <u32 Count>
  __device__ static Counters<Count>& own_counters(u32* counters) {
    return reinterpret_cast<Counters<Count>*>(counters)[threadIdx.x];
  }

  template <class Step>
  __device__ void for_own_items(const Step& step) {
#pragma unroll
    for (u32 i = 0; i < N; ++i) {
      if (static_cast<int>(i) < Least || i < own_) step(i);
    }
  }

  /// Otherwise the compiler keeps what a wide key was made from beside it, and spills registers.
  __device__ void forget_origins() {
#pragma unroll
    for (Item& item : items_) {
#pragma unroll
      for (u32& part : item.part) asm("" : "+r"(part));
    }
  }

  [[nodiscard]] __device__ u32 tag(u32 i) const {
    return __byte_perm(tags_[i / 2], 0, i % 2 == 0 ? 0x4410 : 0x4432);
  }
  __device__ void set_tag(u32 i, u32 value) {
    tags_[i / 2] = __byte_perm(tags_[i / 2], value, i % 2 == 0 ? 0x3254 : 0x5410);
  }

  __device__ static u32 bin_count() { return blockDim.x * bins_per_thread; }

  /// With 16 bits after the point.
  [[nodiscard]] __device__ u32 buckets_per_item() const {
    return (blockDim.x * buckets_per_thread << 16) / size_;
  }

  /// `offset` keeps one call's shared memory apart from that of the call before.
  template <class T, class Measure>
  __device__ Bounds<T> bounds_of(u32 offset, const Measure& measure) {
    Bounds<T> bounds;
    for_own_items([&](u32 i) { bounds.include(measure(i)); });
    return bounds_of_block(bounds, reinterpret_cast<Bounds<T>*>(per_warp_ + offset));
  }

  template <class KeyOf>
  __device__ auto range_of(u32 offset, const KeyOf& key) {
    using T = decltype(key(0));
    return bounds_of<T>(offset, [&](u32 i) { return Bounds<T>{key(i), key(i)}; });
  }

  /// Cuts the range into equal bins, and each bin into buckets, the more the fuller it is.
  template <class T, class KeyOf>
  __device__ void choose_buckets(Bounds<T> range, const KeyOf& key) {
    KeyScale<T> scale(range, bin_count());
    for_own_items([&](u32 i) { atomicAdd(&bins_[scale(key(i)) >> 32], 1); });
    __syncthreads();
    share_out_buckets();
    // Makes the compiler multiply again. Keeping the first pass's products would spill registers.
    scale.lowest *= opaque_one;
    for_own_items([&](u32 i) {
      const u64 scaled = scale(key(i));
      const u32 bin = bins_[scaled >> 32];
      const u32 bucket = (bin >> 16) + __umulhi(scaled, bin & 0xFFFF);
      atomicAdd(&buckets_[bucket], 1);
      set_tag(i, bucket);
    });
    __syncthreads();
  }

  /// Each bin gets buckets in proportion to its items. Its counter then holds the number of its
  /// first bucket in the top 16 bits, and how many it has in the bottom 16.
  __device__ void share_out_buckets() {
    Counters<bins_per_thread> bins = own_counters<bins_per_thread>(bins_);
    u32 total = 0;
#pragma unroll
    for (const u32 count : bins.at) total += count;
    const u32 share = buckets_per_item();
    u32 rank = sum_before_thread(total, per_warp_);
#pragma unroll
    for (u32& bin : bins.at) {
      const u32 first = rank * share >> 16;
      rank += bin;
      bin = first << 16 | ((rank * share >> 16) - first);
    }
    own_counters<bins_per_thread>(bins_) = bins;
    __syncthreads();
  }

  /// Turns each bucket's counter into its first place, in the bottom 16 bits. An argsort keeps the
  /// count in the top 16, and returns whether any bucket has more than `most` items.
  __device__ bool place_buckets(u32 most) {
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
      bucket = Format::indexed ? count << 16 | place : place;
      place += count;
    }
    if constexpr (Format::indexed) return __syncthreads_or(fullest > most);
    __syncthreads();
    return false;
  }

  /// An item's bucket in an argsort, after `place_buckets`.
  struct Bucket {
    u32 place;
    u32 count;
  };
  [[nodiscard]] __device__ Bucket bucket_of(u32 i) const {
    const u32 counter = buckets_[tag(i)];
    return {counter & 0xFFFF, counter >> 16};
  }

  /// Where an item lies within its bucket if the row is sorted, so that each bucket is one run of
  /// columns.
  [[nodiscard]] __device__ u32 place_in_run(u32 i, Bucket bucket, bool falling) const {
    return Format::column(items_[i]) -
           (falling ? size_ - bucket.place - bucket.count : bucket.place);
  }

  /// Goes by a sample of the items.
  __device__ bool buckets_are_runs(bool falling) {
    bool all = true;
    for_own_items([&](u32 i) {
      if (i % 8 == 0) all &= place_in_run(i, bucket_of(i), falling) < bucket_of(i).count;
    });
    return __syncthreads_and(all);
  }

  /// Takes a crowded bucket to hold one key, whose columns are one run or else are spread evenly.
  /// That gives a better estimate of each item's rank, by which the buckets are counted again.
  __device__ void spread_by_column() {
    const auto estimate_ranks = [&](const auto& place_in_bucket) {
      const u32 share = buckets_per_item();
      for_own_items([&](u32 i) {
        const Bucket bucket = bucket_of(i);
        set_tag(i, (bucket.place + place_in_bucket(i, bucket)) * share >> 16);
      });
    };
    if (const bool falling = buckets_are_runs(true); falling || buckets_are_runs(false)) {
      estimate_ranks([&](u32 i, Bucket bucket) {
        return min(place_in_run(i, bucket, falling), bucket.count - 1);
      });
    } else {
      const auto columns = bounds_of<u32>(warp_size, [&](u32 i) {
        const u32 column = Format::column(items_[i]);
        return bucket_of(i).count > roomy ? Bounds<u32>{column, column} : Bounds<u32>{};
      });
      const u32 per_column = ~0U / (columns.highest - columns.lowest + 1);
      estimate_ranks([&](u32 i, Bucket bucket) {
        const u32 fraction = (Format::column(items_[i]) - columns.lowest) * per_column;
        return __umulhi(bucket.count > roomy ? bucket.count : 0, fraction);
      });
    }
    __syncthreads();
    own_counters<buckets_per_thread>(buckets_) = {};
    __syncthreads();
    for_own_items([&](u32 i) { atomicAdd(&buckets_[tag(i)], 1); });
    __syncthreads();
  }

  /// Each item takes the next free place of its bucket, and padding fills the places left over.
  __device__ void deal() {
    for_own_items([&](u32 i) { set_tag(i, atomicAdd(&buckets_[tag(i)], 1)); });
    __syncthreads();  // The strips take the place of the counters.
    for_own_items([&](u32 i) { strips_[tag(i)] = items_[i]; });
    for (u32 place = size_ + threadIdx.x; place < blockDim.x * N; place += blockDim.x) {
      strips_[place] = Item::last();
    }
    __syncthreads();
  }

  Item (&items_)[N];
  u32 own_;
  u32 size_;
  u32* bins_;
  u32* buckets_;
  u32* per_warp_;
  Strips<Item, N> strips_;
  u32 tags_[half]{};  ///< 16 bits for each item: its bucket, and later its place.
};

}  // namespace lexrow::cuda::block
