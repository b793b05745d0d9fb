#pragma once

#include <lexrow/array.hpp>

#include "core/basics.hpp"
#include "core/indices.hpp"

namespace lexrow::core {

/// A checked request to sort at least one row. The values may have any alignment.
///
/// Without `order` it is a value sort. With it, `output` is optional and gets the values in that
/// order. `output` may be `input` only in a value sort.
///
/// With `offsets` the rows are segments, which lie at the same place in every array, and the
/// columns and strides mean nothing. Offsets in host memory are valid. The CUDA back end checks
/// those in device memory against the two limits.
struct RowJob {
  Type type = Type::float32;
  Memory memory = Memory::host;
  bool descending = false;
  bool nan_first = false;

  u64 rows = 0;
  u64 columns = 0;  ///< At least 1.
  u64 kept = 0;     ///< Columns of each output, from 1 to `columns`, and the stride of `order`.

  const u8* input = nullptr;
  u64 input_stride = 0;  ///< In values.
  u8* output = nullptr;
  u64 output_stride = 0;
  Indices order{};

  Indices offsets{};
  u64 offset_limit = 0;  ///< The length of the shortest array that the offsets point into.
  u64 length_limit = 0;  ///< The longest segment that `order` can index.
};

}  // namespace lexrow::core
