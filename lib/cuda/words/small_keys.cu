#include <cub/device/device_radix_sort.cuh>

#include "cuda/launch.cuh"
#include "cuda/words/small_keys.hpp"

namespace lexrow::cuda {

template <class Key>
Buffer<Key> SmallKeys<Key>::sort(const Workspace& workspace) && {
  const u32 count = keys_.size();
  auto spare_keys = workspace.take<Key>(count);
  cub::DoubleBuffer<Key> keys(keys_.data(), spare_keys.data());
  cub::DoubleBuffer<u32> words(spare_pointers_.data(), order_);
  words.selector = pointers() == order_ ? 1 : 0;
  run_cub(workspace, [&](void* storage, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(storage, bytes, keys, words, count, 0, bits_,
                                           workspace.stream);
  });
  if (words.Current() != order_) workspace.copy(order_, words.Current(), count * sizeof(u32));
  return std::move(keys.selector == 0 ? keys_ : spare_keys);
}

template class SmallKeys<u16>;
template class SmallKeys<u32>;
template class SmallKeys<u64>;

}  // namespace lexrow::cuda
