// Finds the items of some consecutive ranks among more items than a block can hold, after Floyd and
// Rivest ("Expected time bounds for selection", 1975).
//
// A sorted sample suggests two items between which the wanted ranks lie. One read of the source
// counts the items below that interval and collects those inside it, which are then sorted. The
// counts prove the result exact. If the interval holds too many items, the read collects a sample
// of them, and the next round narrows it. All items differ, since each carries its column.
#pragma once

#include "base/sample.hpp"
#include "cuda/block/bucket_sort.cuh"

namespace lexrow::cuda::block {

/// Both ends belong to it.
template <class Item>
struct Interval {
  Item low;
  Item high;
};

struct Sampled {
  u32 count = 0;
  float density = 0;  ///< Rank r of the source is expected at r times this in the sorted sample.
};

/// `Source` has
///   `size()`, and the `Format` of its items, as the bucket sort takes it;
///   `sample(buffer)`, which all threads call to fill the buffer, and which returns a `Sampled`;
///   `scan(interval, visit)`, which calls `visit(item, column)` for this thread's share of the
///   items in the interval, and returns how many of its share are below it.
template <class Source>
class Selection {
  using Format = typename Source::Format;
  using Item = typename Format::Item;
  static constexpr int per_thread = tuning::select_items;

 public:
  /// The block is a power of two. `shared` has `select_bytes`.
  __device__ Selection(const Source& source, uint4* shared)
      : source_(source),
        counts_(*reinterpret_cast<Counts*>(shared)),
        shared_(shared + 1),
        buffer_(reinterpret_cast<Item*>(shared_)),
        inside_(source.size()) {}

  /// Returns the `count` items from rank `first` on, sorted, in shared memory. `count` is at most
  /// half the capacity. Every thread must call.
  __device__ const Item* find(u32 first, u32 count) {
    Sampled held = inside_ > capacity() ? source_.sample(buffer_) : Sampled{};
    bool complete = false;
#pragma unroll 1
    for (u32 round = 0;; ++round) {
      // 1. Sort what the buffer holds: all of the known interval, or a sample of it.
      sort_buffer(held.count);
      if (complete) return buffer_ + (first - below_);

      // 2. Guess an interval, and read the source.
      const Guess guess = make_guess(held, first - below_, first + count - below_);
      const Counts found = collect(guess, round);

      // 3. If the guess missed, or the buffer overflowed, the next round takes a fresh sample.
      held = {};
      if (found.below > first || found.below + found.inside < first + count) continue;
      known_ = guess.interval;
      below_ = found.below;
      inside_ = found.inside;
      if (found.collected > capacity()) continue;
      held = {found.collected, static_cast<float>(found.collected) / found.inside};
      complete = found.collected == found.inside;
    }
  }

 private:
  struct Counts {
    u32 below;
    u32 inside;
    u32 collected;
  };

  struct Guess {
    Interval<Item> interval;
    float size;  ///< The items expected in it.
  };

  __device__ static u32 capacity() { return blockDim.x * per_thread; }

  __device__ void sort_buffer(u32 count) {
    __syncthreads();
    if (count == 0) return;
    // The network takes only as many threads as the items need.
    const bool buckets = count > tuning::select_network_items;
    const u32 team = buckets ? blockDim.x : 1U << (32 - __clz((count - 1) / per_thread));
    Item items[per_thread];
    u32 own = 0;
#pragma unroll
    for (u32 i = 0; i < per_thread; ++i) {
      const u32 at = i * team + threadIdx.x;
      items[i] = at < count ? buffer_[at] : Item::last();
      own += at < count;
    }
    __syncthreads();
    if (!buckets || !BucketSort<Format, per_thread, 0>(items, own, count, shared_)()) {
      if (threadIdx.x < max(team, warp_size)) team_sort(items, team, shared_);
    }
    if (threadIdx.x < team) {
#pragma unroll
      for (u32 i = 0; i < per_thread; ++i) buffer_[threadIdx.x * per_thread + i] = items[i];
    }
    __syncthreads();
  }

  /// The ranks count from the start of the known interval.
  [[nodiscard]] __device__ Guess make_guess(Sampled held, u32 first, u32 end) const {
    const auto place = [&](u32 rank, float side) {
      const float mean = rank * held.density;
      const float variance = mean * max(1 - mean / held.count, 0.0F);
      return mean + side * (tuning::select_deviations * sqrtf(variance) + tuning::select_margin);
    };
    Guess guess{known_, static_cast<float>(inside_)};
    if (held.count == 0) return guess;
    if (const float high = place(end, 1); high < held.count) {
      guess = {{known_.low, buffer_[static_cast<u32>(high)]}, high / held.density};
    }
    if (const float low = place(first, -1); low >= 0) {
      guess.interval.low = buffer_[static_cast<u32>(low)];
      guess.size -= low / held.density;
    }
    return guess;
  }

  /// Collects the items in the interval, or if they would not fit, enough to fill three quarters of
  /// the buffer. A hash of the column picks those.
  __device__ Counts collect(const Guess& guess, u32 round) {
    const float share = guess.size <= capacity() ? 1 : 0.75F * capacity() / guess.size;
    const u32 highest_hash = __float2uint_rz(share * 0x1p32F);
    const u32 salt = base::mix(round);
    if (threadIdx.x == 0) counts_ = {};
    __syncthreads();

    u32 inside = 0;
    const u32 below = source_.scan(guess.interval, [&](const Item& item, u32 column) {
      ++inside;
      if ((column ^ salt) * 0x9E3779B1 > highest_hash) return;
      const u32 place = atomicAdd(&counts_.collected, 1);
      if (place < capacity()) buffer_[place] = item;
    });
    const Counts warp{sum_of_warp(below), sum_of_warp(inside)};
    if (lane_index() == 0) {
      atomicAdd(&counts_.below, warp.below);
      atomicAdd(&counts_.inside, warp.inside);
    }
    __syncthreads();
    return counts_;
  }

  const Source& source_;
  Counts& counts_;
  uint4* shared_;
  Item* buffer_;

  // An interval that is known to hold the wanted ranks, and the items below and inside it.
  Interval<Item> known_{{}, Item::last()};
  u32 below_ = 0;
  u32 inside_;
};

}  // namespace lexrow::cuda::block
