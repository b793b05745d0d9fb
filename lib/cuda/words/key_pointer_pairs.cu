#include <utility>

#include <cub/device/device_radix_sort.cuh>

#include "cuda/launch.cuh"
#include "cuda/words/key_pointer_pairs.hpp"
#include "cuda/words/partition.hpp"
#include "cuda/words/tuning.hpp"

namespace lexrow::cuda {
namespace {

template <class Key>
void radix_sort(cub::DoubleBuffer<Key>& keys, cub::DoubleBuffer<u32>& words, u32 count,
                BitRange bits, const Workspace& workspace) {
  run_cub(workspace, [&](void* storage, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(storage, bytes, keys, words, count, bits.begin, bits.end,
                                           workspace.stream);
  });
}

}  // namespace

template <class Key>
u32 sort_pairs(KeyPointerPairs<Key>& pairs, BitRange bits, const Workspace& workspace) {
  if constexpr (sizeof(Key) == sizeof(u64)) {
    if (pairs.size() <= tuning::most_partitioned &&
        bits.end - bits.begin > tuning::most_radix_bits) {
      partition_and_sort(pairs, workspace);
      return 0;
    }
  }
  KeyPointerPairs<Key> spare(pairs.size(), workspace);
  cub::DoubleBuffer<Key> keys(pairs.keys.data(), spare.keys.data());
  cub::DoubleBuffer<u32> words(pairs.words.data(), spare.words.data());
  radix_sort(keys, words, pairs.size(), bits, workspace);
  if (keys.selector != 0) std::swap(pairs, spare);
  return bits.begin;
}

template u32 sort_pairs(KeyPointerPairs<u16>&, BitRange, const Workspace&);
template u32 sort_pairs(KeyPointerPairs<u32>&, BitRange, const Workspace&);
template u32 sort_pairs(KeyPointerPairs<u64>&, BitRange, const Workspace&);

template <class Key>
void sort_into_order(KeyPointerPairs<Key> pairs, BitRange bits, u32* order,
                     const Workspace& workspace) {
  const auto spare_keys = workspace.take<Key>(pairs.size());
  cub::DoubleBuffer<Key> keys(pairs.keys.data(), spare_keys.data());
  cub::DoubleBuffer<u32> words(pairs.words.data(), order);
  words.selector = unsorted_words(pairs, bits, order) == order ? 1 : 0;
  radix_sort(keys, words, pairs.size(), bits, workspace);
  if (words.Current() != order) workspace.copy(order, words.Current(), pairs.size() * sizeof(u32));
}

template void sort_into_order(KeyPointerPairs<u16>, BitRange, u32*, const Workspace&);
template void sort_into_order(KeyPointerPairs<u32>, BitRange, u32*, const Workspace&);
template void sort_into_order(KeyPointerPairs<u64>, BitRange, u32*, const Workspace&);

}  // namespace lexrow::cuda
