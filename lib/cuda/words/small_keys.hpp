// Stable radix passes by CUB, one for each byte of a key. They beat the MSD sort where the keys
// have so few bits that positions make up most of an item.
#pragma once

#include <utility>

#include "cuda/workspace.hpp"

namespace lexrow::cuda {

/// Key-pointer pairs whose sorted pointers are wanted in `order`.
template <class Key>
class SmallKeys {
 public:
  SmallKeys(Buffer<Key> keys, u32 bits, u32* order, const Workspace& workspace)
      : keys_(std::move(keys)),
        spare_pointers_(workspace.take<u32>(keys_.size())),
        bits_(bits),
        order_(order) {}

  [[nodiscard]] Key* keys() const { return keys_.data(); }

  /// Where to put the pointers. Each pass moves them to the other array, and the last to the order.
  [[nodiscard]] u32* pointers() const {
    return divide_up(bits_, 8) % 2 == 0 ? order_ : spare_pointers_.data();
  }

  /// Returns the sorted keys.
  Buffer<Key> sort(const Workspace& workspace) &&;

 private:
  Buffer<Key> keys_;
  Buffer<u32> spare_pointers_;
  u32 bits_;
  u32* order_;
};

}  // namespace lexrow::cuda
