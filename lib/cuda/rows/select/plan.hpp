// Chooses how to find a few values of each row. Nothing here waits for the stream.
#pragma once

#include <span>

#include "cuda/rows/batch.hpp"
#include "cuda/workspace.hpp"

namespace lexrow::cuda {

/// Writes the first `batch.kept` values of each sorted row: by selection if they are few, or if a
/// sort would not fit the scratch, and otherwise by sorting.
void write_top(const Batch& batch, const Workspace& workspace);

/// Writes the values at `ranks` of each sorted row of a matrix.
void write_ranks(const Batch& batch, std::span<const std::size_t> ranks,
                 const Workspace& workspace);

}  // namespace lexrow::cuda
