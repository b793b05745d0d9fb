#pragma once

#include "core/number_keys.hpp"
#include "cuda/block/item.cuh"
#include "cuda/rows/batch.hpp"
#include "cuda/rows/shape.hpp"

namespace lexrow::cuda {

/// Turns a value and its column into a sortable item, and back. `IndexBytes` is 0 in a value sort.
template <class Key, u32 IndexBytes>
class Format {
 public:
  static constexpr bool indexed = IndexBytes > 0;
  static constexpr int parts = item_parts(sizeof(Key), IndexBytes);
  using Value = Key;
  using Item = block::Item<parts>;

  explicit Format(const Batch& batch)
      : codec_(batch.type, batch.descending, batch.nan_first),
        largest_(codec_.decode(static_cast<Key>(~Key{0}))) {}

  /// A value that nothing sorts after. As padding it either has the very bits of the values that
  /// it ties with, or loses to them by its column.
  [[nodiscard]] __device__ Key largest() const { return largest_; }

  [[nodiscard]] __device__ Item item(Key value, u32 column) const {
    const Key key = indexed ? codec_.encode_folded(value) : codec_.encode(value);
    if constexpr (IndexBytes == 2) {
      return {{u32{key} << 16 | column}};
    } else {
      Item item;
      if constexpr (indexed) item.part[0] = column;
      if constexpr (sizeof(Key) == 8) item.part[parts - 2] = key;
      item.part[parts - 1] = key >> (sizeof(Key) == 8 ? 32 : 0);
      return item;
    }
  }

  __device__ static u32 column(const Item& item) {
    return IndexBytes == 2 ? item.part[0] & 0xFFFF : item.part[0];
  }

  /// An argsort's keys forget the bits of zeros and NaNs, so those are read again from the row.
  [[nodiscard]] __device__ Key value(const Item& item, const Key* row, u64 row_size) const {
    const Key value = codec_.decode(key(item));
    return indexed && codec_.is_folded(value) && column(item) < row_size ? row[column(item)] : value;
  }

 private:
  __device__ static Key key(const Item& item) {
    if constexpr (sizeof(Key) == 8) {
      return item.top();
    } else {
      return item.part[parts - 1] >> (IndexBytes == 2 ? 16 : 0);
    }
  }

  core::KeyCodec<Key> codec_;
  Key largest_;
};

}  // namespace lexrow::cuda
