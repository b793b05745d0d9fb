#pragma once

#include <lexrow/array.hpp>

#include "core/basics.hpp"
#include "core/indices.hpp"

namespace lexrow::cuda {

/// Arrays that hold rows: the caller's input or output, or scratch. Either may be null.
struct Arrays {
  u8* values = nullptr;
  u64 values_stride = 0;
  core::Indices order{};
  u64 order_stride = 0;
  bool by_offsets = false;  ///< Rows lie where the segments' offsets say, not by the strides.
};

struct Row {
  u64 number = 0;  ///< Within its batch.
  u64 offset = 0;  ///< Of a segment.
  u64 size = 0;

  [[nodiscard]] LEXROW_HOST_DEVICE u64 values_in(const Arrays& arrays) const {
    return arrays.by_offsets ? offset : number * arrays.values_stride;
  }
  [[nodiscard]] LEXROW_HOST_DEVICE u64 order_in(const Arrays& arrays) const {
    return arrays.by_offsets ? offset : number * arrays.order_stride;
  }
};

/// Rows of one size class: part of a matrix, or a list of segments.
struct Batch {
  Type type = Type::float32;
  bool descending = false;
  bool nan_first = false;

  u64 rows = 0;
  u64 columns = 0;  ///< For segments, a bound.
  u64 kept = 0;
  core::Indices offsets{};
  const u64* segments = nullptr;  ///< Null means all of them, with those above the bound left out.

  Arrays input{};
  Arrays output{};

  /// A row past the last is empty.
  LEXROW_HOST_DEVICE Row operator[](u64 number) const {
    if (number >= rows) return {};
    if (!offsets) return {number, 0, columns};
    const u64 segment = segments != nullptr ? segments[number] : number;
    const u64 offset = offsets[segment];
    const u64 size = offsets[segment + 1] - offset;
    return {number, offset, size <= columns ? size : 0};
  }

  [[nodiscard]] bool indexed() const { return static_cast<bool>(output.order); }
};

}  // namespace lexrow::cuda
