#include <utility>

#include <cub/device/device_radix_sort.cuh>

#include "cuda/launch.cuh"
#include "cuda/words/pair_sort.hpp"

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
void sort_pairs(Pairs<Key>& pairs, BitRange bits, const Workspace& workspace) {
  Pairs<Key> spare(pairs.size(), workspace);
  cub::DoubleBuffer<Key> keys(pairs.keys.data(), spare.keys.data());
  cub::DoubleBuffer<u32> words(pairs.words.data(), spare.words.data());
  radix_sort(keys, words, pairs.size(), bits, workspace);
  if (keys.selector != 0) std::swap(pairs, spare);
}

template void sort_pairs(Pairs<u32>&, BitRange, const Workspace&);
template void sort_pairs(Pairs<u64>&, BitRange, const Workspace&);

void sort_into_order(Pairs<u32> pairs, BitRange bits, u32* order, const Workspace& workspace) {
  const auto spare_keys = workspace.take<u32>(pairs.size());
  cub::DoubleBuffer<u32> keys(pairs.keys.data(), spare_keys.data());
  cub::DoubleBuffer<u32> words(pairs.words.data(), order);
  radix_sort(keys, words, pairs.size(), bits, workspace);
  if (words.Current() != order) workspace.copy(order, words.Current(), pairs.size() * sizeof(u32));
}

}  // namespace lexrow::cuda
