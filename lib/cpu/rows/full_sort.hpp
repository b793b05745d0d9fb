#pragma once

#include "cpu/workspace.hpp"
#include "jobs/row_job.hpp"

namespace lexrow::cpu::rows {

/// Turns every value into an item, and sorts the items as far as the job's results need.
void sort_whole_rows(const jobs::RowJob& job, const HostWorkspace& workspace);

}  // namespace lexrow::cpu::rows
