#pragma once

#include <initializer_list>

#include "jobs/indices.hpp"
#include "jobs/number_keys.hpp"

namespace lexrow::cuda {

/// Arrays that hold rows: the caller's input or output, or scratch. Either may be null.
struct Arrays {
  u8* values = nullptr;
  u64 values_stride = 0;
  jobs::Indices order{};
  u64 order_stride = 0;
  bool by_offsets = false;       ///< Rows lie where the segments' offsets say, not by the strides.
  const u64* numbers = nullptr;  ///< If set, row r of a batch is row `numbers[r]` here.
};

struct Row {
  u64 number = 0;  ///< Within its batch.
  u64 offset = 0;  ///< Of a segment.
  u64 size = 0;

  /// `values_in` for arrays that have no `numbers`, as an input never does.
  [[nodiscard]] LEXROW_HOST_DEVICE u64 start_in(const Arrays& input) const {
    return input.by_offsets ? offset : number * input.values_stride;
  }
  [[nodiscard]] LEXROW_HOST_DEVICE u64 values_in(const Arrays& arrays) const {
    return arrays.by_offsets ? offset : number_in(arrays) * arrays.values_stride;
  }
  [[nodiscard]] LEXROW_HOST_DEVICE u64 order_in(const Arrays& arrays) const {
    return arrays.by_offsets ? offset : number_in(arrays) * arrays.order_stride;
  }
  [[nodiscard]] LEXROW_HOST_DEVICE u64 number_in(const Arrays& arrays) const {
    return arrays.numbers != nullptr ? arrays.numbers[number] : number;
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
  jobs::Indices offsets{};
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
  [[nodiscard]] u32 value_bytes() const { return jobs::size_of(type); }

  /// Up to `count` rows from `first` on.
  [[nodiscard]] Batch slice(u64 first, u64 count) const {
    Batch part = *this;
    part.rows = count < rows - first ? count : rows - first;
    if (segments != nullptr) {
      part.segments += first;
      if (output.numbers != nullptr) part.output.numbers += first;
      return part;
    }
    for (Arrays* arrays : {&part.input, &part.output}) {
      if (arrays->values) arrays->values += first * arrays->values_stride * value_bytes();
      arrays->order = arrays->order + first * arrays->order_stride;
    }
    return part;
  }
};

}  // namespace lexrow::cuda
