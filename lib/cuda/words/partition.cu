// An item is a key with its position below it, so no two are equal. Splitters from a sample then
// make even buckets however the keys repeat, and the partition need not keep any order.
#include <utility>

#include "base/sample.hpp"
#include "cuda/block/collectives.cuh"
#include "cuda/words/partition.hpp"
#include "cuda/words/tiles.cuh"

namespace lexrow::cuda {
namespace {

using Item = block::Item<3>;

/// Takes one load or store.
struct alignas(16) StoredItem {
  Item item;
};

/// A sector to itself, so that atomics on different buckets do not queue.
struct alignas(32) Bucket {
  u32 size;
  u32 start;
};

/// Where an item goes.
struct Address {
  u32 bucket : 12;
  u32 offset : 20;
};
static_assert(tuning::most_partitioned <= 1 << 20 &&
              tuning::most_partitioned / tuning::typical_bucket < 1 << 12);

struct SampledKeys {
  const u64* keys;
  base::Sample sample;

  [[nodiscard]] __device__ u64 key(u32 i) const { return keys[sample[i]]; }
  [[nodiscard]] __device__ u32 word(u32 i) const { return sample[i]; }
};

/// Splitter b is the lowest item of bucket b. The first is never read.
__global__ __launch_bounds__(1024) void choose_splitters(Tiles tiles, StoredItem* splitters) {
  const u32 pair = blockIdx.x * warp_size + threadIdx.x;
  const u64 key = tiles.keys[min(pair, tiles.count - 1)];
  const Standing standing = standing_in_all_tiles(tiles, pair, key);
  const u32 rank = standing.below + standing.equal_before;
  if (threadIdx.y == 0 && pair < tiles.count && rank % tuning::samples_per_bucket == 0) {
    splitters[rank / tuning::samples_per_bucket].item = block::make_item(key, tiles.words[pair]);
  }
}

__global__ void count_items(const u64* keys, u32 count, const StoredItem* __restrict__ splitters,
                            Bucket* buckets, u32 bucket_count, Address* addresses) {
  const u32 i = thread_index();
  if (i >= count) return;
  const Item item = block::make_item(keys[i], i);
  u32 bucket = 0;
  for (u32 left = bucket_count; left > 1; left -= left / 2) {
    const StoredItem splitter = splitters[bucket + left / 2];
    if (!(item < splitter.item)) bucket += left / 2;
  }
  addresses[i] = {bucket, atomicAdd(&buckets[bucket].size, 1)};
}

/// One block.
__global__ __launch_bounds__(1024) void place_buckets(Bucket* buckets, u32 count) {
  __shared__ u32 per_warp[warp_size];
  const u32 share = divide_up(count, blockDim.x);
  const u32 begin = min(threadIdx.x * share, count);
  const u32 end = min(begin + share, count);
  u32 total = 0;
  for (u32 b = begin; b < end; ++b) total += buckets[b].size;
  u32 start = block::sum_before_thread(total, per_warp);
  for (u32 b = begin; b < end; ++b) {
    buckets[b].start = start;
    start += buckets[b].size;
  }
}

/// A bitonic network in global memory, for the rare bucket that outgrows a block's registers.
__device__ __noinline__ void sort_where_it_lies(StoredItem* items, u32 size) {
  for (u32 span = 2; span / 2 < size; span *= 2) {
    for (u32 distance = span / 2; distance > 0; distance /= 2) {
      for (u32 i = threadIdx.x; i < size; i += blockDim.x) {
        const u32 j = i ^ (distance == span / 2 ? span - 1 : distance);
        if (i < j && j < size) block::order<false>(items[i].item, items[j].item);
      }
      __syncthreads();
    }
  }
}

constexpr u32 per_thread = tuning::bucket_items_per_thread;

/// A block for each bucket. `words` is by position, and the outputs are in sorted order.
__global__ __launch_bounds__(tuning::bucket_threads) void sort_buckets(const Bucket* buckets,
                                                                       StoredItem* all,
                                                                       const u32* words, u64* keys,
                                                                       u32* sorted_words) {
  extern __shared__ uint4 shared[];
  const auto [size, start] = buckets[blockIdx.x];
  const auto write = [=, start = start](u32 rank, const Item& item) {
    keys[start + rank] = item.top();
    sorted_words[start + rank] = words[item.part[0]];
  };
  if (size > blockDim.x * per_thread) {
    sort_where_it_lies(all + start, size);
    for (u32 i = threadIdx.x; i < size; i += blockDim.x) write(i, all[start + i].item);
    return;
  }

  // As few warps as can hold the bucket sort it. Barriers do not wait for those that leave.
  u32 team = warp_size;
  while (team * per_thread < size) team *= 2;
  if (threadIdx.x >= team) return;
  Item items[per_thread];
#pragma unroll
  for (u32 i = 0; i < per_thread; ++i) {
    const u32 at = i * team + threadIdx.x;
    items[i] = at < size ? StoredItem(all[start + at]).item : Item::last();
  }
  block::team_sort(items, team, shared);
#pragma unroll
  for (u32 i = 0; i < per_thread; ++i) {
    if (threadIdx.x * per_thread + i < size) write(threadIdx.x * per_thread + i, items[i]);
  }
}

/// Fills in the buckets, and returns their items.
Buffer<StoredItem> partition(const u64* keys, u32 count, const Buffer<Bucket>& bucket_buffer,
                             const Workspace& workspace) {
  Bucket* const buckets = bucket_buffer.data();
  const u32 bucket_count = bucket_buffer.size();

  // 1. Sort a sample, and take splitters from it at even steps.
  const base::Sample sample{bucket_count * tuning::samples_per_bucket, count};
  const KeyPointerPairs<u64> tiled(sample.size, workspace);
  const auto splitters = workspace.take<StoredItem>(bucket_count);
  const Tiles tiles = sort_in_tiles(SampledKeys{keys, sample}, tiled,
                                    std::as_writable_bytes(bucket_buffer.span()), workspace);
  launch(workspace, choose_splitters, tiles.ranking_grid(), tiles, splitters.data());

  // 2. Give each item a place in its bucket, and lay the buckets end to end.
  const auto address_buffer = workspace.take<Address>(count);
  Address* const addresses = address_buffer.data();
  launch(workspace, count_items, grid_for(count), keys, count, splitters.data(), buckets,
         bucket_count, addresses);
  launch(workspace, place_buckets, {1, 1024}, buckets, bucket_count);

  // 3. Move the items there.
  Buffer<StoredItem> items = workspace.take<StoredItem>(count);
  for_each(workspace, count, [=, to = items.data()] __device__(u64 i) {
    const Address address = addresses[i];
    to[buckets[address.bucket].start + address.offset] = {block::make_item(keys[i], i)};
  });
  return items;
}

}  // namespace

void partition_and_sort(KeyPointerPairs<u64>& pairs, const Workspace& workspace) {
  const u32 count = pairs.size();
  const auto buckets = workspace.take<Bucket>(divide_up(count, tuning::typical_bucket));
  const Buffer<StoredItem> items = partition(pairs.keys.data(), count, buckets, workspace);

  Buffer<u32> sorted_words = workspace.take<u32>(count);
  constexpr u32 threads = tuning::bucket_threads;
  launch(workspace, sort_buckets,
         {buckets.size(), threads, threads * block::team_sort_bytes(3 * per_thread)},
         buckets.data(), items.data(), pairs.words.data(), pairs.keys.data(), sorted_words.data());
  pairs.words = std::move(sorted_words);
}

}  // namespace lexrow::cuda
