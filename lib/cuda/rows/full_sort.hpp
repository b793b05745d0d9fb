#pragma once

#include "cuda/rows/batch.hpp"
#include "cuda/workspace.hpp"

namespace lexrow::cuda {

/// The least scratch in which `sort_whole_rows` can sort the batch.
u64 least_sort_scratch(const Batch& batch, const Workspace& workspace);

/// Sorts rows of any length, and writes the first `batch.kept` values of each.
void sort_whole_rows(const Batch& batch, const Workspace& workspace);

}  // namespace lexrow::cuda
