// A multiway merge. One kernel partitions each group of runs at evenly spaced ranks of its output.
// Then a block loads the parts of all the runs between two such cuts, and merges them into a tile.
#include <algorithm>

#include "cuda/block/collectives.cuh"
#include "cuda/block/merge.cuh"
#include "cuda/rows/format.cuh"
#include "cuda/rows/merge_runs.hpp"

namespace lexrow::cuda {
namespace {

constexpr u32 ways = 1 << tuning::merge_levels;
constexpr u32 threads = tuning::merge_threads;

struct MergePass {
  Batch batch;
  Arrays from;
  Arrays to;
  u64 run_size;
  u32 levels;
  u32 tile_size;
  u32 groups_per_row;
  u32 cuts_per_group;  ///< One more than its tiles.
  u64* cuts;           ///< For each cut and each way, the items of that run that lie before it.
};

/// The runs that merge into one.
struct Group {
  Row row;
  u64 first_column;

  __device__ Group(const MergePass& job, u32 number)
      : row(job.batch[number / job.groups_per_row]),
        first_column(number % job.groups_per_row * job.run_size << job.levels) {}
};

/// A team of `ways` lanes, one for each run, finds each cut. A lane keeps a range in which its
/// run's cut lies. Each step takes a pivot from the widest range and finds its place in every run,
/// which shows on which side of the cut it is.
template <class Format>
__global__ void find_cuts(const __grid_constant__ MergePass job, Format format) {
  using Value = typename Format::Value;
  const u32 cut = thread_index() / ways;
  const u32 way = threadIdx.x % ways;
  if (cut >= job.batch.rows * job.groups_per_row * job.cuts_per_group) return;
  const u32 team = ((1U << ways) - 1) << (lane_index() - way);
  const auto over_team = [&](u64 value, auto combine) {
#pragma unroll
    for (u32 distance = 1; distance < ways; distance *= 2) {
      value = combine(value, __shfl_xor_sync(team, value, distance));
    }
    return value;
  };
  const auto sum = [&](u64 value) { return over_team(value, [](u64 a, u64 b) { return a + b; }); };

  const Group group(job, cut / job.cuts_per_group);
  const u64 first = min(group.first_column + way * job.run_size, group.row.size);
  const Value* run =
      reinterpret_cast<const Value*>(job.from.values) + group.row.start_in(job.from) + first;
  const auto key_at = [&](u64 i) { return Format::key(format.item(run[i], 0)); };

  const u64 rank = min(u64{cut % job.cuts_per_group} * job.tile_size, job.batch.kept);
  u64 low = 0;
  u64 high = way >> job.levels ? 0 : min(min(job.run_size, rank), group.row.size - first);
  u64 sum_low = 0;
  for (u64 sum_high = sum(high); sum_high > rank;) {
    // The pivot lies where the cut would if the runs were alike, but not at the very end of its
    // range, so that every step shrinks that range by a fixed share.
    const u32 owner =
        over_team((high - low) * ways + way, [](u64 a, u64 b) { return max(a, b); }) % ways;
    const float share = __fdividef(rank - sum_low, sum_high - sum_low);
    u64 place = low + static_cast<u64>((high - low) * min(max(share, 0.0625F), 0.9375F));
    const auto pivot = __shfl_sync(team, way == owner ? key_at(place) : 0, owner, ways);

    // Of equal keys, those in earlier runs come first.
    if (way != owner) {
      place = low;
      for (u64 end = high; place < end;) {
        const u64 middle = (place + end) / 2;
        const auto key = key_at(middle);
        if (key < pivot || (key == pivot && way < owner)) {
          place = middle + 1;
        } else {
          end = middle;
        }
      }
    }
    if (const u64 before = sum(place); before < rank) {
      low = place + (way == owner);
      sum_low = before + 1;
      if (sum_low == rank) high = low, sum_high = rank;
    } else {
      high = place;
      sum_high = before;
    }
  }
  job.cuts[thread_index()] = high;
}

template <class Format, int N>
__global__ __launch_bounds__(threads) void merge_tiles(const __grid_constant__ MergePass job,
                                                       Format format) {
  using Value = typename Format::Value;
  using Item = typename Format::Item;
  __shared__ Item items[threads * N];
  __shared__ u32 starts[ways + 1];  // Of each run's part in `items`.
  __shared__ u32 ends[ways];        // Without the padding.
  __shared__ u64 sources[ways];     // The column of a part's items, less their place in `items`.
  __shared__ u32 size;

  // 1. Lay out the parts of the runs, each padded to whole threads.
  const u32 tiles = job.cuts_per_group - 1;
  const Group group(job, blockIdx.x / tiles);
  if (threadIdx.x < warp_size) {
    const u32 way = threadIdx.x % ways;
    const u64* cuts = job.cuts + (u64{blockIdx.x} + blockIdx.x / tiles) * ways + way;
    const u32 count = cuts[ways] - cuts[0];
    const u32 padded = (count + N - 1) / N * N;
    const u32 start = block::sum_through_lane(padded, ways) - padded;
    const u32 through = block::sum_through_lane(count, ways);
    if (threadIdx.x < ways) {
      starts[way] = start;
      ends[way] = start + count;
      sources[way] = group.first_column + way * job.run_size + cuts[0] - start;
    }
    if (threadIdx.x == ways - 1) starts[ways] = start + padded, size = through;
  }
  __syncthreads();
  if (size == 0) return;

  // 2. Load them. Each warp takes the places of its own threads, 32 neighbours at a time.
  const u64 row_start = group.row.start_in(job.from);
  const Value* values = reinterpret_cast<const Value*>(job.from.values) + row_start;
  const u32* columns = reinterpret_cast<const u32*>(job.from.order.data) + row_start;
  const auto run_of = [&](u32 place) {
    u32 run = 0;
#pragma unroll
    for (u32 step = ways / 2; step > 0; step /= 2) run += starts[run + step] <= place ? step : 0;
    return run;
  };
  const u32 first = (threadIdx.x - lane_index()) * N + lane_index();
  Value loaded[N];
  u32 loaded_columns[N];
  u32 end = 0;
  u64 source = 0;
#pragma unroll
  for (u32 i = 0; i < N; ++i) {
    const u32 place = first + i * warp_size;
    if (place >= end) {
      const u32 run = run_of(place);
      end = ends[run];
      source = sources[run] + first;
    }
    loaded[i] = place < end ? values[source + i * warp_size] : format.largest();
    loaded_columns[i] = Format::indexed && place < end ? columns[source + i * warp_size] : ~0U;
  }
#pragma unroll
  for (u32 i = 0; i < N; ++i) {
    const bool padding = Format::indexed && loaded_columns[i] == ~0U;
    items[first + i * warp_size] =
        padding ? Item::last() : format.item(loaded[i], loaded_columns[i]);
  }
  __syncthreads();

  // 3. Merge them, which moves the padding to the end.
  block::merge_in_shared<N>(items, starts, job.levels, run_of(threadIdx.x * N));

  // 4. Store the tile.
  const u64 first_rank = group.first_column + u64{blockIdx.x % tiles} * job.tile_size;
  const Arrays& input = job.batch.input;
  const Value* row = reinterpret_cast<const Value*>(input.values) + group.row.start_in(input);
  Value* sorted =
      reinterpret_cast<Value*>(job.to.values) + group.row.values_in(job.to) + first_rank;
  const jobs::Indices order = job.to.order + (group.row.order_in(job.to) + first_rank);
#pragma unroll 4
  for (u32 i = threadIdx.x; i < size; i += threads) {
    const Item item = items[i];
    if (Format::indexed) order.set(i, Format::column(item));
    if (!Format::indexed || job.to.values) sorted[i] = format.value(item, row, group.row.size);
  }
}

template <class Format>
void launch_merge(MergePass job, const Workspace& workspace) {
  constexpr int items = tuning::merge_items[Format::Item::parts - 1];
  const u64 group_size = job.run_size << job.levels;
  const u64 kept = std::min({group_size, job.batch.kept, job.batch.columns});
  const u64 tiles = divide_up(kept, (threads - (1 << job.levels)) * items / warp_size * warp_size);
  job.tile_size = round_up(divide_up(kept, tiles), warp_size);
  job.groups_per_row = divide_up(job.batch.columns, group_size);
  job.cuts_per_group = tiles + 1;

  const u64 groups = job.batch.rows * job.groups_per_row;
  const auto cuts = workspace.take<u64>(groups * job.cuts_per_group * ways);
  job.cuts = cuts.data();
  const Format format(job.batch);
  launch(workspace, find_cuts<Format>, grid_for(cuts.size(), 128), job, format);
  launch(workspace, merge_tiles<Format, items>, {groups * tiles, threads}, job, format);
}

}  // namespace

void merge_runs(const Batch& batch, u64 run_size, u32 levels, const Arrays& from, const Arrays& to,
                const Workspace& workspace) {
  const MergePass job{
      .batch = batch, .from = from, .to = to, .run_size = run_size, .levels = levels};
  jobs::with_key_type(batch.type, [&]<class Key>(Key) {
    batch.indexed() ? launch_merge<KeyFormat<Key, 4>>(job, workspace)
                    : launch_merge<KeyFormat<Key, 0>>(job, workspace);
  });
}

}  // namespace lexrow::cuda
