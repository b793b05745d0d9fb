// A long row of 8- or 16-bit values takes just one or two passes of CUB's radix sort.
#pragma once

#include "cuda/rows/batch.hpp"
#include "cuda/workspace.hpp"

namespace lexrow::cuda {

/// `row` is a batch of one row.
void radix_sort_row(const Batch& row, const Workspace& workspace);

}  // namespace lexrow::cuda
