#pragma once

#include "cuda/rows/batch.hpp"
#include "cuda/workspace.hpp"

namespace lexrow::cuda {

/// Scratch for what one step makes of a batch: values, and in an argsort their columns.
class ScratchRows {
 public:
  ScratchRows(const Batch& batch, u64 rows, u64 stride, const Workspace& workspace)
      : stride_(stride),
        values_(workspace.take<u8>(rows * stride * batch.value_bytes())),
        order_(workspace.take<u8>(batch.indexed() ? rows * stride * sizeof(u32) : 0)) {}

  static u64 bytes_per_value(const Batch& batch) {
    return batch.value_bytes() + (batch.indexed() ? sizeof(u32) : 0);
  }

  [[nodiscard]] Arrays arrays() const {
    return {values_.data(), stride_, {order_.data(), sizeof(u32)}, stride_};
  }

 private:
  u64 stride_;
  Buffer<u8> values_;
  Buffer<u8> order_;
};

}  // namespace lexrow::cuda
