#pragma once

#include <type_traits>

#include "cuda/block/item.cuh"
#include "cuda/rows/batch.hpp"
#include "cuda/rows/shape.hpp"
#include "jobs/number_keys.hpp"

namespace lexrow::cuda {

/// Flips one set of bits where the top bit is clear and another where it is set. The multiplier
/// picks the set, to spare the integer pipe.
template <class Key>
class FlipBySign {
 public:
  FlipBySign(u64 if_clear, u64 if_set)
      : base_{static_cast<u32>(if_clear), static_cast<u32>(if_clear >> 32)},
        step_{static_cast<u32>(if_set) - base_[0], static_cast<u32>(if_set >> 32) - base_[1]} {}

  __device__ Key operator()(Key bits) const {
    const u32 top = bits >> (8 * sizeof(Key) - 1);
    return bits ^ (u64{mask(top, 1)} << 32 | mask(top, 0));
  }

 private:
  [[nodiscard]] __device__ u32 mask(u32 top, int half) const {
    u32 mask = 0;
    asm("mad.lo.u32 %0, %1, %2, %3;" : "=r"(mask) : "r"(top), "r"(step_[half]), "r"(base_[half]));
    return mask;
  }

  u32 base_[2];
  u32 step_[2];
};

/// Turns a value and its column into a sortable item with `KeyCodec`'s key, and back. `IndexBytes`
/// is 0 in a value sort. A selection always needs columns, but folds keys only for an argsort.
template <class Key, u32 IndexBytes>
class KeyFormat {
  static constexpr int parts = item_parts(sizeof(Key), IndexBytes);
  static constexpr u32 column_bits = IndexBytes == 0 ? 0 : parts == 1 ? 16 : 32;

 public:
  static constexpr bool indexed = IndexBytes > 0;
  using Value = Key;
  using Item = block::Item<parts>;

  explicit KeyFormat(const Batch& batch)
      : codec_(batch.type, batch.descending, batch.nan_first),
        flip_(codec_.flip, codec_.flip ^ codec_.negative_flip),
        unflip_(flip_of(0), flip_of(codec_.sign)),
        largest_(codec_.decode(codec_.ones)) {
    if (!batch.indexed()) codec_.stop_folding();
  }

  /// A value that nothing sorts after. As padding it either has the very bits of the values that
  /// it ties with, or loses to them by its column.
  [[nodiscard]] __device__ Key largest() const { return largest_; }

  [[nodiscard]] __device__ Key unfolded_key(Key value) const {
    return flip_(value) + codec_.rotation;
  }

  [[nodiscard]] __device__ Key fold_distance(Key key) const { return codec_.fold_distance(key); }

  [[nodiscard]] __device__ Item item(Key value, u32 column) const {
    const Key key = unfolded_key(indexed ? codec_.fold(value) : value);
    if constexpr (parts == 3) {
      return block::make_item(key, column);
    } else if constexpr (parts == 2) {
      return block::make_item(u64{key} << column_bits | (indexed ? column : 0));
    } else {
      return {{u32{key} << column_bits | (indexed ? column : 0)}};
    }
  }

  __device__ static u32 column(const Item& item) {
    return parts == 1 ? item.part[0] & 0xFFFF : item.part[0];
  }

  /// An argsort's keys forget the bits of zeros and NaNs, so those are read again from the row.
  [[nodiscard]] __device__ Key value(const Item& item, const Key* row, u64 row_size) const {
    const Key value = unflip_(key(item) - codec_.rotation);
    return indexed && codec_.is_folded(value) && column(item) < row_size ? row[column(item)]
                                                                         : value;
  }

  __device__ static std::conditional_t<sizeof(Key) == 8, u64, u32> key(const Item& item) {
    if constexpr (sizeof(Key) == 8) {
      return item.top();
    } else {
      return item.part[parts - 1] >> column_bits % 32;
    }
  }

 private:
  /// The bits that were flipped in the value that gave `flipped`.
  [[nodiscard]] Key flip_of(Key flipped) const {
    return flipped ^ codec_.decode(flipped + codec_.rotation);
  }

  jobs::KeyCodec<Key> codec_;
  FlipBySign<Key> flip_;
  FlipBySign<Key> unflip_;
  Key largest_;
};

}  // namespace lexrow::cuda
