#pragma once

#include "core/row_job.hpp"
#include "cuda/offsets.hpp"
#include "cuda/workspace.hpp"

namespace lexrow::cuda {

/// Checks the offsets of a job's segments against its limits. Waits for the stream.
OffsetRange check_segments(const core::RowJob& job, const Workspace& workspace);

/// Every array of the job is in device memory and aligned. Segments are valid, with the length of
/// the longest in `columns`, and only they wait for the stream.
void sort_rows(const core::RowJob& job, const Workspace& workspace);

}  // namespace lexrow::cuda
