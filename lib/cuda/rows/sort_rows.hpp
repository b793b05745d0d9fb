#pragma once

#include "cuda/workspace.hpp"
#include "jobs/row_job.hpp"

namespace lexrow::cuda {

/// Every array of the job is in device memory and aligned. Only segments wait for the stream.
void sort_rows(const jobs::RowJob& job, const Workspace& workspace);

}  // namespace lexrow::cuda
