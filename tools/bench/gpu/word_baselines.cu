#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>

#include "bench/gpu/word_baselines.hpp"
#include "cuda/launch.cuh"
#include "cuda/words/vector.cuh"

namespace lexrow::bench {
namespace {

/// Eight bytes of a word as a big-endian number, in one load where the width allows.
__device__ u64 chunk_at(DeviceTable table, u32 word, u32 at) {
  const u8* bytes = table.bytes + u64{word} * table.width + at;
  if (table.width % 8 == 0) return swap_bytes(*reinterpret_cast<const u64*>(bytes));
  u64 chunk = 0;
  for (u32 i = 0; i < 8; ++i) chunk = chunk << 8 | (at + i < table.width ? bytes[i] : 0);
  return chunk;
}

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

struct StringsByChunks {
  cuda::Text text;

  __device__ bool operator()(const Cached& a, const Cached& b) const {
    if (a.high != b.high) return a.high < b.high;
    if (a.low != b.low) return a.low < b.low;
    const jobs::Word left = text[a.word];
    const jobs::Word right = text[b.word];
    for (u64 at = 8; at < max(left.size, right.size); at += cuda::vector_size) {
      const cuda::Vector x = cuda::load_vector(text, left, at);
      const cuda::Vector y = cuda::load_vector(text, right, at);
      if (const u32 i = first_difference(x, y); i < cuda::vector_size) return x[i] < y[i];
    }
    return left.size < right.size;
  }
};

template <class FirstChunk, class Less>
void merge_sort_cached(u32 count, FirstChunk first_chunk, Less less, u32* order) {
  const auto buffer = device().take<Cached>(count);
  Cached* items = buffer.data();
  cuda::for_each(device(), count, [=] __device__(u64 i) {
    const u64 chunk = first_chunk(i);
    items[i] = {static_cast<u32>(chunk), static_cast<u32>(chunk >> 32), static_cast<u32>(i)};
  });
  cuda::run_cub(device(), [&](void* storage, std::size_t& bytes) {
    return cub::DeviceMergeSort::StableSortKeys(storage, bytes, items, count, less);
  });
  cuda::for_each(device(), count, [=] __device__(u64 i) { order[i] = items[i].word; });
}

template <class Key>
void radix_sort_chunks(DeviceTable table, u32* order) {
  constexpr u32 size = sizeof(Key);
  const auto key_buffer = device().take<Key>(2 * u64{table.count});
  const auto spare = device().take<u32>(table.count);
  cub::DoubleBuffer<Key> keys(key_buffer.data(), key_buffer.data() + table.count);
  cub::DoubleBuffer<u32> words(order, spare.data());
  const u32 chunks = divide_up(table.width, size);
  for (u32 chunk = chunks; chunk-- > 0;) {
    cuda::for_each(device(), table.count,
                   [=, to = keys.Current(), pointers = words.Current()] __device__(u64 i) {
                     if (chunk + 1 == chunks) pointers[i] = i;
                     to[i] = chunk_at(table, pointers[i], size * chunk) >> (64 - 8 * size);
                   });
    const int unused_bits = 8 * std::max<int>(0, size * (chunk + 1) - table.width);
    cuda::run_cub(device(), [&](void* storage, std::size_t& bytes) {
      return cub::DeviceRadixSort::SortPairs(storage, bytes, keys, words, table.count, unused_bits);
    });
  }
  if (words.Current() != order) device().copy(order, words.Current(), table.count * sizeof(u32));
}

}  // namespace

void argsort_with_cached_chunk(DeviceTable table, u32* order) {
  const auto first_chunk = [=] __device__(u32 i) -> u64 { return chunk_at(table, i, 0); };
  merge_sort_cached(table.count, first_chunk, ByChunks{table}, order);
}

void argsort_with_cached_chunk(const cuda::Text& strings, u32* order) {
  const auto first_chunk = [=] __device__(u32 i) -> u64 {
    return swap_bytes(cuda::load_vector(strings, strings[i], 0).front);
  };
  merge_sort_cached(strings.table.count, first_chunk, StringsByChunks{strings}, order);
}

void argsort_lsd(DeviceTable table, u32* order) {
  (table.width <= sizeof(u32) ? radix_sort_chunks<u32> : radix_sort_chunks<u64>)(table, order);
}

}  // namespace lexrow::bench
