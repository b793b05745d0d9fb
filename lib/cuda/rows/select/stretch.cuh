// A stretch of a row, as the source of a `block::Selection`. It is read in aligned vectors, apart
// from the few values before the first and after the last.
#pragma once

#include "cuda/block/select.cuh"
#include "cuda/rows/select/kernels.hpp"

namespace lexrow::cuda {

template <class KeyFormat>
class Stretch {
 public:
  using Format = KeyFormat;
  using Value = typename Format::Value;
  using Item = typename Format::Item;

  /// `queues` is shared memory, with `queue_entries` for each thread.
  __device__ Stretch(const Value* values, u32 size, const SelectPlan& plan, const Format& format,
                     u32* queues)
      : values_(values),
        size_(size),
        head_(min(size, static_cast<u32>(-reinterpret_cast<std::uintptr_t>(values) % sizeof(uint4) /
                                         sizeof(Value)))),
        plan_(plan),
        format_(format),
        queues_(queues) {}

  [[nodiscard]] __device__ u32 size() const { return size_; }

  __device__ block::Sampled sample(Item* buffer) const {
    return plan_.sampled_vectors > 0 ? sample_least_items(buffer) : sample_single_items(buffer);
  }

  /// Most vectors hold nothing in the interval, and a cheap test settles them. A warp queues the
  /// others until it has one for each lane, so that no lane idles while they are examined.
  template <class Visit>
  __device__ u32 scan(const block::Interval<Item>& interval, const Visit& visit) const {
    u32 below = 0;
    const auto examine = [&](Value value, u32 column) {
      const Item item = format_.item(value, column);
      below += item < interval.low;
      if (!(item < interval.low) && !(interval.high < item)) visit(item, column);
    };
    const u32 tail = column_of(vectors());
    if (threadIdx.x < head_ + (size_ - tail)) {
      const u32 column = threadIdx.x < head_ ? threadIdx.x : tail + (threadIdx.x - head_);
      examine(values_[column], column);
    }

    constexpr u32 in_flight = tuning::vectors_in_flight;
    constexpr u32 step = in_flight * warp_size;
    const KeyTest test(interval, format_);
    u32* const queue = queues_ + (threadIdx.x - lane_index()) * queue_entries;
    const u32 lanes_before = (1U << lane_index()) - 1;
    u32 queued = 0;
#pragma unroll 1
    for (u32 first = threadIdx.x / warp_size * step; first < vectors();
         first += in_flight * blockDim.x) {
      uint4 loaded[in_flight];
#pragma unroll
      for (u32 v = 0; v < in_flight; ++v)
        loaded[v] = vector(min(first + v * warp_size + lane_index(), vectors() - 1));
      const KeyBounds bounds =
          test.between(column_of(first), column_of(min(first + step, vectors())));
#pragma unroll
      for (u32 v = 0; v < in_flight; ++v) {
        const u32 at = first + v * warp_size + lane_index();
        u32 lower = 0;
        bool near = false;
#pragma unroll
        for (u32 i = 0; i < width; ++i) {
          const Value key = format_.unfolded_key(value_in(loaded[v], i));
          lower += key < bounds.low;
          near |= static_cast<Value>(key - bounds.low) <= bounds.span;
        }
        near &= !bounds.empty && at < vectors();
        if (!near && at < vectors()) below += lower;
        const u32 lanes = __ballot_sync(all_lanes, near);
        if (near) queue[queued + __popc(lanes & lanes_before)] = at;
        queued += __popc(lanes);
      }

      const bool last = first + in_flight * blockDim.x >= vectors();
#pragma unroll 1
      while (queued >= (last ? 1 : warp_size)) {
        const u32 taken = min(queued, warp_size);
        queued -= taken;
        __syncwarp();
        if (lane_index() < taken) {
          const u32 at = queue[queued + lane_index()];
          const uint4 values = vector(at);
#pragma unroll(width > 8 ? 1 : width)
          for (u32 i = 0; i < width; ++i) examine(value_in(values, i), column_of(at) + i);
        }
        __syncwarp();
      }
    }
    return below;
  }

 private:
  static constexpr u32 width = sizeof(uint4) / sizeof(Value);

  /// A value whose unfolded key is less than `low` is below the interval. It may be inside only if
  /// that key is at most `span` above `low`, and the bounds are not `empty`.
  struct KeyBounds {
    Value low;
    Value span;
    bool empty;
  };

  /// Values that tie with an end of the interval are inside or outside by their columns. Where the
  /// columns settle that for a whole step, its bounds leave out the tied key, so that rows of few
  /// distinct values also pass the cheap test.
  class KeyTest {
   public:
    __device__ KeyTest(const block::Interval<Item>& interval, const Format& format)
        : low_(Format::key(interval.low)),
          high_(Format::key(interval.high)),
          high_column_(Format::column(interval.high)) {
      const Value low_distance = format.fold_distance(low_);
      low_column_ = low_distance == 0 && low_ != ones ? Format::column(interval.low) : 0;
      low_ -= min(u64{low_}, u64{low_distance});
      loose_high_ = high_ + min(u64{ones} - high_, u64{format.fold_distance(high_)});
    }

    [[nodiscard]] __device__ KeyBounds between(u32 begin, u32 end) const {
      const Value low = low_ + (end <= low_column_);
      const bool after = begin > high_column_;
      return {low, static_cast<Value>((after ? high_ - 1 : loose_high_) - low),
              after ? high_ <= low : loose_high_ < low};
    }

   private:
    static constexpr Value ones = jobs::KeyCodec<Value>::ones;
    Value low_;
    Value high_;
    Value loose_high_;
    u32 low_column_;
    u32 high_column_;
  };

  [[nodiscard]] __device__ u32 vectors() const { return (size_ - head_) / width; }
  [[nodiscard]] __device__ u32 column_of(u32 vector) const { return head_ + vector * width; }

  [[nodiscard]] __device__ uint4 vector(u32 i) const {
    return __ldg(reinterpret_cast<const uint4*>(values_ + head_) + i);
  }

  __device__ static Value value_in(uint4 vector, u32 i) {
    const u32 byte = i * sizeof(Value);
    const u32 low = byte < 8 ? vector.x : vector.z;
    const u32 high = byte < 8 ? vector.y : vector.w;
    if constexpr (sizeof(Value) == 8) return static_cast<u64>(high) << 32 | low;
    return (byte % 8 < 4 ? low : high) >> byte % 4 * 8;
  }

  /// For the first ranks, only the least items of a sample matter. Each thread keeps just its own
  /// least, so that a large sample costs a small sort.
  __device__ block::Sampled sample_least_items(Item* buffer) const {
    constexpr u32 run = tuning::sampled_run;
    const base::Sample runs{plan_.sampled_vectors * blockDim.x / run, vectors() / run};
    Item least = Item::last();
#pragma unroll 2
    for (u32 draw = threadIdx.x / run; draw < runs.size; draw += blockDim.x / run) {
      const u32 at = runs[draw] * run + threadIdx.x % run;
      const uint4 loaded = vector(at);
#pragma unroll
      for (u32 i = 0; i < width; ++i) {
        block::keep(true, least, format_.item(value_in(loaded, i), column_of(at) + i));
      }
    }
    buffer[threadIdx.x] = least;
    return {blockDim.x, static_cast<float>(runs.size * run * width) / size_};
  }

  __device__ block::Sampled sample_single_items(Item* buffer) const {
    const base::Sample columns{plan_.sampled_items * blockDim.x, size_};
#pragma unroll 2
    for (u32 draw = threadIdx.x; draw < columns.size; draw += blockDim.x) {
      const u32 column = columns[draw];
      buffer[draw] = format_.item(values_[column], column);
    }
    return {static_cast<u32>(columns.size), static_cast<float>(columns.size) / size_};
  }

  const Value* values_;
  u32 size_;
  u32 head_;  // The values before the first vector.
  const SelectPlan& plan_;
  const Format& format_;
  u32* queues_;
};

}  // namespace lexrow::cuda
