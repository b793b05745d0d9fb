// The top K of rows that a team of lanes holds in its registers.
//
// The row is dealt into four groups for each lane. The K-th least of the groups' least keys is a
// threshold that at least K values reach, and seldom many more. Only those survivors are ranked.
#include "cuda/block/collectives.cuh"
#include "cuda/block/team_sort.cuh"
#include "cuda/rows/format.cuh"
#include "cuda/rows/select/kernels.hpp"
#include "cuda/rows/tile_io.cuh"

namespace lexrow::cuda {
namespace {

constexpr u32 groups = 4;
constexpr u32 threads = tuning::row_block_threads;

/// The lowest `count` bits, of up to 32.
__device__ u32 low_bits(u32 count) { return __funnelshift_lc(~0U, 0, count); }

__device__ u32 bits_in_team(u32 bits, u32 team) {
  return __shfl_sync(all_lanes, block::sum_through_lane(__popc(bits), team), team - 1, team);
}

__device__ u32 key_of(block::Item<1> item) { return item.part[0]; }
__device__ u64 key_of(block::Item<2> item) { return item.top(); }

/// `shared` has room for the team's groups.
template <class Key, int N>
__device__ Key find_threshold(const Key (&keys)[N], u32 kept, u32 team, Key* shared) {
  block::Item<sizeof(Key) / 4> least[groups];
#pragma unroll
  for (u32 group = 0; group < groups; ++group) {
    Key key = keys[group];
#pragma unroll
    for (u32 i = group + groups; i < N; i += groups) key = min(key, keys[i]);
    least[group] = block::make_item(key);
  }
  block::team_sort<block::Exchange::shuffles>(least, team);
#pragma unroll
  for (u32 group = 0; group < groups; ++group) {
    shared[(lane_index() & (team - 1)) * groups + group] = key_of(least[group]);
  }
  __syncwarp();
  return shared[kept - 1];
}

/// A bit for each of this lane's keys that passes the test.
template <class Key, int N, class Test>
__device__ u32 mark(const Key (&keys)[N], const Test& test) {
  u32 bits = 0;
#pragma unroll
  for (u32 i = 0; i < N; ++i) {
    if (test(keys[i])) bits |= 1U << i;
  }
  return bits;
}

template <class Format, int N>
__global__ __launch_bounds__(threads,
                             8) void select_short_kernel(const __grid_constant__ TileJob job,
                                                         Format format) {
  using Item = typename Format::Item;
  using Value = typename Format::Value;
  using Key = decltype(Format::key(Item{}));
  // Keys below the threshold lie in fewer than K groups, and K is at most half the groups.
  alignas(8) __shared__ Item shared[threads * N / 2];
  const Tile<N> tile(job, thread_index() >> job.team_log2, nullptr);
  const u32 team = tile.team();
  Item* survivors = shared + (threadIdx.x - tile.member()) * (N / 2);
  const u32 kept = job.batch.kept;

  // 1. Load the row, and find the threshold.
  Item items[N];
  tile.template prefetch<Value>();
  tile.template load<false>(items, format);
  Key keys[N];
#pragma unroll
  for (u32 i = 0; i < N; ++i) keys[i] = Format::key(items[i]);
  const Key threshold = find_threshold(keys, kept, team, reinterpret_cast<Key*>(survivors));

  // 2. Mark the keys that reach it. If many tie with it, a binary search finds the column from
  // which ties are no longer needed.
  const auto before = [&](u32 column) { return low_bits(tile.template own_below<Value>(column)); };
  u32 marked = mark(keys, [&](Key key) { return key <= threshold; }) & before(tile.size());
  if (__any_sync(all_lanes, bits_in_team(marked, team) > 2 * kept + groups)) {
    const u32 less = mark(keys, [&](Key key) { return key < threshold; });
    u32 too_few = 0;
#pragma unroll 1
    for (u32 step = team * N / 2; step > 0; step /= 2) {
      if (bits_in_team(less | (marked & before(too_few + step)), team) < kept) too_few += step;
    }
    marked = less | (marked & before(too_few + 1));
  }

  // 3. List the survivors. Their values are read again, since registers cannot be indexed.
  const Value* input = tile.template input<Value>();
  const u32 through = block::sum_through_lane(__popc(marked), team);
  const u32 count = __shfl_sync(all_lanes, through, team - 1, team);
  __syncwarp();
#pragma unroll 1
  for (; marked != 0; marked &= marked - 1) {
    const u32 column = tile.template column_of<Value>(__ffs(marked) - 1);
    survivors[through - __popc(marked)] = format.item(input[column], column);
  }
  __syncwarp();

  // 4. A survivor's rank is the number of survivors below it.
  Value* values = reinterpret_cast<Value*>(job.to.values) + tile.row().values_in(job.to);
  const jobs::Indices order = job.to.order + tile.row().order_in(job.to);
#pragma unroll 1
  for (u32 i = tile.member(); i < count; i += team) {
    const Item item = survivors[i];
    u32 rank = 0;
#pragma unroll 4
    for (u32 other = 0; other < count; ++other) rank += survivors[other] < item;
    if (rank >= kept) continue;
    if (order) order.set(rank, Format::column(item));
    if (job.to.values) values[rank] = input[Format::column(item)];
  }
}

}  // namespace

void select_from_short_rows(const Batch& batch, u32 team, const Workspace& workspace) {
  jobs::with_key_type(batch.type, [&]<class Key>(Key) {
    using Format = KeyFormat<Key, tile_index_bytes>;
    launch(workspace, select_short_kernel<Format, short_row_items(sizeof(Key))>,
           grid_for(batch.rows * team, threads),
           make_tile_job(batch, batch.columns, team, batch.output), Format(batch));
  });
}

}  // namespace lexrow::cuda
