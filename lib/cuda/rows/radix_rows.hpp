// Sorts one row after another with CUB's radix sort, whose passes do not grow with the row.
#pragma once

#include "cuda/rows/batch.hpp"
#include "cuda/workspace.hpp"

namespace lexrow::cuda {

/// Whether the batch is a matrix of values of up to 4 bytes, and a row fits the scratch. Wider
/// values need so many radix passes that merging is as fast.
bool can_radix_sort(const Batch& batch, const Workspace& workspace);

void radix_sort_rows(const Batch& batch, const Workspace& workspace);

}  // namespace lexrow::cuda
