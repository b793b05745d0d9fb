// A long row of 32- or 64-bit values takes the MSD sort, whose trips hardly grow with the row.
#pragma once

#include "cuda/rows/batch.hpp"
#include "cuda/rows/shape.hpp"
#include "cuda/workspace.hpp"

namespace lexrow::cuda {

/// For a row that is sorted alone: two copies of its items, and a 16th for splitters and spare
/// room.
inline u64 lone_row_scratch(const Batch& batch) {
  return batch.columns * item_parts(batch.value_bytes(), batch.indexed() ? 4 : 0) * 17 / 2;
}

/// `row` is a batch of one row. With 64-bit values it has to be an argsort.
void msd_sort_row(const Batch& row, const Workspace& workspace);

}  // namespace lexrow::cuda
