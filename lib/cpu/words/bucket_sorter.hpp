#pragma once

#include <vector>

#include "cpu/radix/radix_sorter.hpp"
#include "cpu/words/chunks.hpp"
#include "cpu/words/msd_radix.hpp"

namespace lexrow::cpu {

/// One thread's means to sort a bucket of words to the end. It settles ties breadth first, so that
/// it knows which words it will read next and their cache misses overlap.
class alignas(64) BucketSorter {
 public:
  /// Each has room for the largest bucket.
  struct Buffers {
    KeyPointerPair* records;
    KeyPointerPair* spare;
    jobs::Word* suffixes;
  };

  BucketSorter(const ChunkKeys& keys, const RadixSorter<KeyPointerPair>& sorter, const Order& order,
               const Buffers& buffers)
      : keys_(keys), sorter_(sorter), order_(order), buffers_(buffers) {}

  /// Where the caller puts the bucket, with the keys for its depth.
  [[nodiscard]] KeyPointerPair* records() const { return buffers_.records; }

  /// Writes the bucket's part of the order, and returns the rounds that its ties took.
  unsigned sort(const Tie& bucket);

 private:
  void sort_and_find_ties(const Tie& tie);
  u64 find_suffixes();
  void split_ties(u64 suffix_count);

  ChunkKeys keys_;
  RadixSorter<KeyPointerPair> sorter_;
  Order order_;
  Buffers buffers_;
  u8* repeats_ = nullptr;  // Of the current bucket.
  std::vector<Tie> ties_;
  std::vector<Tie> next_ties_;
};

/// Starts to load as much of a suffix as a key is likely to need.
inline void prefetch_suffix(jobs::Word suffix) {
  constexpr u64 most_bytes = 320;
  const u64 size = std::min(suffix.size, most_bytes);
  for (u64 i = 0; i < size; i += 64) __builtin_prefetch(suffix.bytes + i);
  __builtin_prefetch(suffix.bytes + size);
}

}  // namespace lexrow::cpu
