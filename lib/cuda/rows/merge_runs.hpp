#pragma once

#include "cuda/rows/batch.hpp"
#include "cuda/workspace.hpp"

namespace lexrow::cuda {

/// Merges every `2^levels` sorted runs of `run_size` into one, in one trip through memory. Only the
/// first `batch.kept` values of a run are read or written.
void merge_runs(const Batch& batch, u64 run_size, u32 levels, const Arrays& from, const Arrays& to,
                const Workspace& workspace);

}  // namespace lexrow::cuda
