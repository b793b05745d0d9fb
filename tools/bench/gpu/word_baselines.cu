#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>

#include "bench/gpu/word_baselines.hpp"
#include "cuda/launch.cuh"
#include "cuda/words/chunk.cuh"

namespace lexrow::bench {
namespace {

/// Eight bytes of a word as a big-endian number, in one load where the width allows.
__device__ u64 chunk_at(DeviceTable table, u32 word, u32 at) {
  const u8* bytes = table.bytes + u64{word} * table.width + at;
  if (table.width % 8 == 0) return cuda::to_big_endian(*reinterpret_cast<const u64*>(bytes));
  u64 chunk = 0;
  for (u32 i = 0; i < 8; ++i) chunk = chunk << 8 | (at + i < table.width ? bytes[i] : 0);
  return chunk;
}

struct ByBytes {
  DeviceTable table;

  __device__ bool operator()(u32 a, u32 b) const {
    const u8* left = table.bytes + u64{a} * table.width;
    const u8* right = table.bytes + u64{b} * table.width;
    for (u32 i = 0; i < table.width; ++i) {
      if (left[i] != right[i]) return left[i] < right[i];
    }
    return false;
  }
};

struct Cached {
  u32 low;
  u32 high;
  u32 word;
};

struct ByChunks {
  DeviceTable table;

  __device__ bool operator()(const Cached& a, const Cached& b) const {
    u64 left = u64{a.high} << 32 | a.low;
    u64 right = u64{b.high} << 32 | b.low;
    for (u32 at = 8; left == right && at < table.width; at += 8) {
      left = chunk_at(table, a.word, at);
      right = chunk_at(table, b.word, at);
    }
    return left < right;
  }
};

template <class Item, class Less>
void merge_sort(Item* items, u32 count, Less less) {
  cuda::run_cub(device(), [&](void* storage, std::size_t& bytes) {
    return cub::DeviceMergeSort::StableSortKeys(storage, bytes, items, count, less);
  });
}

}  // namespace

void argsort_by_comparing(DeviceTable table, u32* order) {
  cuda::for_each(device(), table.count, [=] __device__(u64 i) { order[i] = i; });
  merge_sort(order, table.count, ByBytes{table});
}

void argsort_with_cached_chunk(DeviceTable table, u32* order) {
  const auto buffer = device().take<Cached>(table.count);
  Cached* items = buffer.data();
  cuda::for_each(device(), table.count, [=] __device__(u64 i) {
    const u64 chunk = chunk_at(table, i, 0);
    items[i] = {static_cast<u32>(chunk), static_cast<u32>(chunk >> 32), static_cast<u32>(i)};
  });
  merge_sort(items, table.count, ByChunks{table});
  cuda::for_each(device(), table.count, [=] __device__(u64 i) { order[i] = items[i].word; });
}

void argsort_lsd(DeviceTable table, u32* order) {
  const auto key_buffer = device().take<u64>(2 * u64{table.count});
  const auto spare = device().take<u32>(table.count);
  cub::DoubleBuffer<u64> keys(key_buffer.data(), key_buffer.data() + table.count);
  cub::DoubleBuffer<u32> words(order, spare.data());
  cuda::for_each(device(), table.count, [=] __device__(u64 i) { order[i] = i; });
  for (u32 chunk = divide_up(table.width, 8); chunk-- > 0;) {
    u64* to = keys.Current();
    const u32* from = words.Current();
    cuda::for_each(device(), table.count,
                   [=] __device__(u64 i) { to[i] = chunk_at(table, from[i], 8 * chunk); });
    const int unused_bits = 8 * std::max<int>(0, 8 * (chunk + 1) - table.width);
    cuda::run_cub(device(), [&](void* storage, std::size_t& bytes) {
      return cub::DeviceRadixSort::SortPairs(storage, bytes, keys, words, table.count, unused_bits);
    });
  }
  if (words.Current() != order) device().copy(order, words.Current(), table.count * sizeof(u32));
}

}  // namespace lexrow::bench
