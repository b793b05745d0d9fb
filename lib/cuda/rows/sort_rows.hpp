#pragma once

#include "core/row_job.hpp"
#include "cuda/workspace.hpp"

namespace lexrow::cuda {

/// Every array of the job is in device memory and aligned. Only segments wait for the stream.
void sort_rows(const core::RowJob& job, const Workspace& workspace);

}  // namespace lexrow::cuda
