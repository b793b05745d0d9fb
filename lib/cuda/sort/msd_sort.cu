// The steps of the MSD sort that are the same for every source.
#include "cuda/block/team_sort.cuh"
#include "cuda/sort/msd_sort.cuh"

namespace lexrow::cuda::sort {
namespace {

/// A block for each group, and a thread for each of its buckets.
__global__ __launch_bounds__(tuning::most_ways) void rank_buckets_kernel(Layout from,
                                                                         u32 first_group, u32 ways,
                                                                         Layout to) {
  __shared__ u32 per_warp[warp_size];
  const u32 bucket = blockIdx.x * ways + threadIdx.x;
  const u32 before = block::sum_before_thread(threadIdx.x < ways ? to.sizes[bucket] : 0, per_warp);
  if (threadIdx.x < ways) to.starts[bucket] = from.start(first_group + blockIdx.x) + before;
}

/// The sink for a sample.
template <int Parts>
struct EveryNth {
  Item<Parts>* splitters;
  u32 step;

  __device__ void operator()(u32 rank, const Item<Parts>& item,
                             const Item<Parts>& /*before*/) const {
    if (rank % step == 0 && rank > 0) splitters[rank / step] = item;
  }
};

constexpr u32 samples_per_thread = 4;

template <int Parts>
__global__ __launch_bounds__(tuning::few_samples / warp_size /
                             samples_per_thread) void sort_pieces(Item<Parts>* sample, u32 count) {
  extern __shared__ uint4 shared[];
  const u32 first = thread_index() * samples_per_thread;
  Item<Parts> items[samples_per_thread];
#pragma unroll
  for (u32 i = 0; i < samples_per_thread; ++i) {
    items[i] = first + i < count ? sample[first + i] : Item<Parts>::last();
  }
  block::team_sort(items, blockDim.x, shared);
#pragma unroll
  for (u32 i = 0; i < samples_per_thread; ++i) {
    if (first + i < count) sample[first + i] = items[i];
  }
}

/// A block takes 32 items, with a warp for each piece.
template <int Parts>
__global__ __launch_bounds__(1024) void rank_in_pieces(const Item<Parts>* __restrict__ sample,
                                                       u32 count, u32 piece, EveryNth<Parts> sink) {
  __shared__ u32 ranks[warp_size];
  const u32 at = blockIdx.x * warp_size + threadIdx.x;
  const u32 first = threadIdx.y * piece;
  const Item<Parts> item = sample[min(at, count - 1)];
  if (threadIdx.y == 0) ranks[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&ranks[threadIdx.x],
            count_before(sample + first, min(piece, count - first), false, item));
  __syncthreads();
  if (threadIdx.y == 0 && at < count) sink(ranks[threadIdx.x], item, {});
}

}  // namespace

void rank_buckets(const Layout& from, Groups batch, u32 ways, const Layout& to,
                  const Workspace& workspace) {
  launch(workspace, rank_buckets_kernel, {batch.count, round_up(ways, warp_size)}, from,
         batch.first, ways, to);
}

template <int Parts>
// NOLINTNEXTLINE(misc-no-recursion): for the sample.
void choose_splitters(Buffer<Item<Parts>> sample, u32 step, Item<Parts>* splitters,
                      const Workspace& workspace) {
  const u32 count = sample.size();
  const EveryNth<Parts> sink{splitters, step};
  if (count > tuning::few_samples) {
    const Budget budget{4 * u64{count} * sizeof(Item<Parts>), false};
    return sort_leaves(partition_stored(std::move(sample), budget, workspace), sink, workspace);
  }
  const u32 threads =
      std::max<u32>(warp_size, std::bit_ceil(divide_up(count, warp_size * samples_per_thread)));
  const u32 piece = threads * samples_per_thread;
  const u32 pieces = divide_up(count, piece);
  launch(workspace, sort_pieces<Parts>,
         {pieces, threads, threads * block::team_sort_bytes(Parts * samples_per_thread)},
         sample.data(), count);
  launch(workspace, rank_in_pieces<Parts>, {divide_up(count, warp_size), dim3(warp_size, pieces)},
         sample.data(), count, piece, sink);
}

template <int Parts>
Layout partition_again(Leaves<Parts>& leaves, const Level& level, Groups batch, Item<Parts>* items,
                       const Workspace& workspace) {
  return partition_batch(Stored<Parts>{leaves.items.data()}, leaves, level, batch, items,
                         workspace);
}

template <int Parts>
// NOLINTNEXTLINE(misc-no-recursion): for the sample.
Leaves<Parts> partition_stored(Buffer<Item<Parts>> items, Budget budget,
                               const Workspace& workspace) {
  const Stored<Parts> source{items.data()};
  const u32 count = items.size();
  return partition(source, count, budget, workspace, std::move(items));
}

template void choose_splitters(Buffer<Item<2>>, u32, Item<2>*, const Workspace&);
template void choose_splitters(Buffer<Item<3>>, u32, Item<3>*, const Workspace&);
template void choose_splitters(Buffer<Item<4>>, u32, Item<4>*, const Workspace&);
template Layout partition_again(Leaves<1>&, const Level&, Groups, Item<1>*, const Workspace&);
template Layout partition_again(Leaves<2>&, const Level&, Groups, Item<2>*, const Workspace&);
template Layout partition_again(Leaves<3>&, const Level&, Groups, Item<3>*, const Workspace&);
template Layout partition_again(Leaves<4>&, const Level&, Groups, Item<4>*, const Workspace&);
template Leaves<2> partition_stored(Buffer<Item<2>>, Budget, const Workspace&);
template Leaves<3> partition_stored(Buffer<Item<3>>, Budget, const Workspace&);
template Leaves<4> partition_stored(Buffer<Item<4>>, Budget, const Workspace&);

}  // namespace lexrow::cuda::sort
