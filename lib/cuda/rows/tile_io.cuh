// How a team gets its tile of a row into registers and out again, in coalesced accesses.
#pragma once

#include <type_traits>

#include "cuda/block/store_runs.cuh"
#include "cuda/rows/tile_job.hpp"

namespace lexrow::cuda {

/// `pointer` plus `count * bytes`, in one instruction where the compiler would take seven.
__device__ inline const void* advanced(const void* pointer, u32 count, u32 bytes) {
  asm("mad.wide.u32 %0, %1, %2, %0;" : "+l"(pointer) : "r"(count), "r"(bytes));
  __builtin_assume(__isGlobal(pointer));
  return pointer;
}

/// One thread's view of its team's tile. `shared` is its warp's part of shared memory.
template <int N, bool WholeBlock = false>
class Tile {
 public:
  __device__ Tile(const TileJob& job, u64 team, uint4* shared) : job_(job), shared_(shared) {
    if (job.tiles_per_row == 1) {
      row_ = job.batch[team];
      size_ = row_.size;
    } else {
      row_ = job.batch[team / job.tiles_per_row];
      first_column_ = min(team % job.tiles_per_row * job.tile_size, row_.size);
      size_ = min(row_.size - first_column_, u64{job.tile_size});
    }
  }

  [[nodiscard]] __device__ u32 team() const {
    return WholeBlock ? blockDim.x : 1U << job_.team_log2;
  }
  [[nodiscard]] __device__ u32 member() const {
    return WholeBlock ? threadIdx.x : threadIdx.x & (team() - 1);
  }
  [[nodiscard]] __device__ const Row& row() const { return row_; }
  [[nodiscard]] __device__ u32 size() const { return size_; }

  template <class Value>
  [[nodiscard]] __device__ const Value* input() const {
    const Arrays& from = job_.batch.input;
    return reinterpret_cast<const Value*>(from.values) + row_.start_in(from) + first_column_;
  }

  /// How many of this thread's items, from the first on, are not padding after a striped load.
  template <class Value>
  [[nodiscard]] __device__ u32 own() const {
    constexpr u32 width = vector_width(sizeof(Value));
    return job_.input_access == Access::vectors ? width * own_units<width>() : own_units<1>();
  }

  /// The column of this thread's item `i` after a striped load.
  template <class Value>
  [[nodiscard]] __device__ u32 column_of(u32 i) const {
    const u32 within = i & (width<Value>() - 1);
    return (i - within) * team() + member() * width<Value>() + within;
  }

  /// How many of this thread's items, from the first on, have columns below `limit`.
  template <class Value>
  [[nodiscard]] __device__ u32 own_below(u32 limit) const {
    const u32 within = limit & (team() * width<Value>() - 1);
    const u32 before = min(within, member() * width<Value>());
    return ((limit - within) >> job_.team_log2) + min(within - before, width<Value>());
  }

  /// Brings a later team's tile into L2. Few warps fit beside each other when their registers are
  /// full of items, so they cannot hide the latency of memory.
  template <class Value>
  __device__ void prefetch() const {
    if (N < tuning::prefetch_least_items || row_.number >= job_.prefetching_rows) return;
    constexpr u32 cache_line = 128;
    const auto* own = reinterpret_cast<const u8*>(input<Value>() + member() * N);
#pragma unroll
    for (u32 byte = 0; byte < N * sizeof(Value); byte += cache_line) {
      cuda::prefetch(own + tuning::prefetch_distance + byte);
    }
  }

  /// Pads to N items a thread, and leaves them in any order.
  template <bool MayBeFlat = !WholeBlock, class Format>
  __device__ void load(typename Format::Item (&items)[N], const Format& format) const {
    if (job_.input_access == Access::vectors) {
      load_striped<vector_width(sizeof(typename Format::Value))>(items, format);
    } else if (MayBeFlat && job_.input_access == Access::flat) {
      load_flat(items, format);
    } else {
      load_striped<1>(items, format);
    }
  }

  template <class Format>
  __device__ void store(const typename Format::Item (&items)[N], const Format& format) const {
    using Value = typename Format::Value;
    const Arrays& to = job_.to;
    if (!Format::indexed || to.values != nullptr) {
      std::conditional_t<sizeof(Value) == 8, u64, u32> values[N];
#pragma unroll
      for (int i = 0; i < N; ++i) values[i] = format.value(items[i], input<Value>(), size_);
      store_array(
          values, reinterpret_cast<Value*>(to.values), [&] { return row_.values_in(to); },
          job_.values_access);
    }
    if constexpr (Format::indexed) {
      const auto offset = [&] { return row_.order_in(to); };
      u32 columns[N];
#pragma unroll
      for (int i = 0; i < N; ++i) columns[i] = first_column_ + Format::column(items[i]);
      if (to.order.width == sizeof(u32)) {
        store_array(columns, reinterpret_cast<u32*>(to.order.data), offset, job_.order_access);
      } else {
        store_array(columns, reinterpret_cast<u64*>(to.order.data), offset, job_.order_access);
      }
    }
  }

 private:
  /// The values of all the warp's rows, for rows of `columns` that lie back to back.
  struct FlatSpan {
    u64 first;
    int left;  ///< From this lane's first value on.
    u32 own;   ///< Where this lane's N columns are.
  };

  template <class Value>
  [[nodiscard]] __device__ u32 width() const {
    return job_.input_access == Access::vectors ? vector_width(sizeof(Value)) : 1;
  }

  [[nodiscard]] __device__ FlatSpan flat_span(u32 columns) const {
    const u64 first_row = min((thread_index() - lane_index()) >> job_.team_log2, job_.batch.rows);
    const u32 rows = min(job_.batch.rows - first_row, u64{warp_size >> job_.team_log2});
    return {first_row * columns + lane_index(), static_cast<int>(rows * columns - lane_index()),
            (lane_index() >> job_.team_log2) * columns + member() * N};
  }

  template <u32 Width>
  [[nodiscard]] __device__ u32 own_units() const {
    const u32 units = size_ / Width + team() - 1 - member();
    return WholeBlock ? units / team() : units >> job_.team_log2;
  }

  template <u32 Width, class Format>
  __device__ void load_striped(typename Format::Item (&items)[N], const Format& format) const {
    using Value = typename Format::Value;
    struct alignas(Width * sizeof(Value)) Unit {
      Value values[Width];
    };
    const Unit* from = reinterpret_cast<const Unit*>(input<Value>()) + member();
    const u32 count = own_units<Width>();
    Unit units[N / Width];
#pragma unroll
    for (u32 u = 0; u < N / Width; ++u) {
#pragma unroll
      for (Value& value : units[u].values) value = format.largest();
      if (u < count) units[u] = *static_cast<const Unit*>(advanced(from, team(), u * sizeof(Unit)));
    }
#pragma unroll
    for (u32 i = 0; i < N; ++i) {
      const u32 column = (i / Width * team() + member()) * Width + i % Width;
      items[i] = format.item(units[i / Width].values[i % Width], column);
    }
  }

  template <class Format>
  __device__ void load_flat(typename Format::Item (&items)[N], const Format& format) const {
    using Value = typename Format::Value;
    const FlatSpan span = flat_span(job_.batch.columns);
    const Value* from = reinterpret_cast<const Value*>(job_.batch.input.values) + span.first;
    Value values[N];
#pragma unroll
    for (int i = 0; i < N; ++i) values[i] = i * 32 < span.left ? from[i * 32] : 0;
    auto* staged = reinterpret_cast<Value*>(shared_);
    __syncwarp();
#pragma unroll
    for (int i = 0; i < N; ++i) staged[i * 32 + lane_index()] = values[i];
    __syncwarp();
    const int left = size_ - member() * N;
#pragma unroll
    for (int i = 0; i < N; ++i) {
      items[i] = format.item(i < left ? staged[span.own + i] : format.largest(), member() * N + i);
    }
  }

  /// The row's offset is a call, because short rows do not need it and would feel its cost.
  template <class T, class Out, class Offset>
  __device__ void store_array(const T (&values)[N], Out* out, const Offset& row_offset,
                              Access access) const {
    const u32 kept = min(u64{size_}, job_.batch.kept);
    const u32 count = min(kept - min(kept, member() * N), u32{N});
    if (!WholeBlock && access == Access::flat) return store_flat(values, count, out);

    const block::Run<Out> run{out + row_offset() + first_column_ + member() * N, count};
    const block::StagedRuns staged(values, run, shared_);
    if constexpr (sizeof(Out) <= sizeof(T)) {
      if (access == Access::vectors) return staged.store_vectors();
    }
    staged.store_values();
  }

  template <class T, class Out>
  __device__ void store_flat(const T (&values)[N], u32 count, Out* out) const {
    const FlatSpan span = flat_span(job_.batch.kept);
    auto* staged = reinterpret_cast<T*>(shared_);
    __syncwarp();
#pragma unroll
    for (u32 i = 0; i < N; ++i) {
      if (i < count) staged[span.own + i] = values[i];
    }
    __syncwarp();
    out += span.first;
#pragma unroll
    for (int i = 0; i < N; ++i) {
      if (i * 32 < span.left) out[i * 32] = staged[i * 32 + lane_index()];
    }
  }

  const TileJob& job_;
  uint4* shared_;
  Row row_;
  u64 first_column_ = 0;
  u32 size_ = 0;
};

}  // namespace lexrow::cuda
