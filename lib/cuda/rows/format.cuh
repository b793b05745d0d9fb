// A format turns a value and its column into a sortable item, and back.
#pragma once

#include <type_traits>

#include "core/number_keys.hpp"
#include "cuda/block/item.cuh"
#include "cuda/rows/batch.hpp"
#include "cuda/rows/shape.hpp"

namespace lexrow::cuda {

/// Takes any value. `IndexBytes` is 0 in a value sort.
template <class Key, u32 IndexBytes>
class KeyFormat {
  static constexpr int parts = item_parts(sizeof(Key), IndexBytes);
  // A 32-bit key above a short column leaves the two top bits clear, which makes a valid double.
  static constexpr u32 column_bits = IndexBytes == 2 && parts == 2 ? 30 : 8 * IndexBytes;

 public:
  static constexpr bool indexed = IndexBytes > 0;
  using Value = Key;
  using Item = std::conditional_t<column_bits == 30 && block::has_fast_doubles, block::RealItem,
                                  block::Item<parts>>;

  explicit KeyFormat(const Batch& batch)
      : codec_(batch.type, batch.descending, batch.nan_first),
        largest_(codec_.decode(static_cast<Key>(~Key{0}))) {}

  /// A value that nothing sorts after. As padding it either has the very bits of the values that
  /// it ties with, or loses to them by its column.
  [[nodiscard]] __device__ Key largest() const { return largest_; }

  [[nodiscard]] __device__ Item item(Key value, u32 column) const {
    const Key key = indexed ? codec_.encode_folded(value) : codec_.encode(value);
    if constexpr (parts == 3) {
      return block::make_item(key, column);
    } else if constexpr (parts == 2) {
      return {block::make_item(u64{key} << column_bits | (indexed ? column : 0))};
    } else {
      return {{u32{key} << column_bits | (indexed ? column : 0)}};
    }
  }

  __device__ static u32 column(const block::Item<parts>& item) {
    return IndexBytes == 2 ? item.part[0] & 0xFFFF : item.part[0];
  }

  /// An argsort's keys forget the bits of zeros and NaNs, so those are read again from the row.
  [[nodiscard]] __device__ Key value(const Item& item, const Key* row, u64 row_size) const {
    const Key value = codec_.decode(key(item));
    return indexed && codec_.is_folded(value) && column(item) < row_size ? row[column(item)]
                                                                         : value;
  }

 private:
  __device__ static Key key(const block::Item<parts>& item) {
    if constexpr (parts == 1) {
      return item.part[0] >> column_bits;
    } else {
      return item.top() >> (parts == 2 ? column_bits : 0);
    }
  }

  core::KeyCodec<Key> codec_;
  Key largest_;
};

/// Sorts doubles as they are, with no keys to encode. It takes neither NaN nor -0,
/// whose order the hardware does not fix.
class PlainDoubleFormat {
 public:
  static constexpr bool indexed = false;
  using Value = u64;
  using Item = block::RealItem;

  __device__ explicit PlainDoubleFormat(const Batch& batch)
      : negation_(batch.descending ? sign : 0) {}

  [[nodiscard]] __device__ u64 largest() const { return u64{infinity ^ negation_} << 32; }

  [[nodiscard]] __device__ Item item(u64 value, u32 /*column*/) const {
    return {block::make_item(value ^ u64{negation_} << 32)};
  }

  [[nodiscard]] __device__ u64 value(const block::Item<2>& item, const u64* /*row*/,
                                     u64 /*size*/) const {
    return item.top() ^ u64 { negation_ } << 32;
  }

  [[nodiscard]] __device__ bool takes(const Item& item) const {
    return !isnan(item.real) & (block::Item<2>(item).part[1] != (sign ^ negation_));
  }

 private:
  static constexpr u32 sign = 0x80000000;  // Of the high part.
  static constexpr u32 infinity = 0x7FF00000;

  u32 negation_;
};

}  // namespace lexrow::cuda
