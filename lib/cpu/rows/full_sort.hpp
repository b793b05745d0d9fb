#pragma once

#include "core/row_job.hpp"
#include "cpu/workspace.hpp"

namespace lexrow::cpu::rows {

/// Turns every value into an item, and sorts the items as far as the job's results need.
void sort_whole_rows(const core::RowJob& job, const Workspace& workspace);

}  // namespace lexrow::cpu::rows
