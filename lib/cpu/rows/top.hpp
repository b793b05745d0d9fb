// `top` as a selection: each row is filtered, and only its candidates are sorted.
#pragma once

#include "cpu/workspace.hpp"
#include "jobs/row_job.hpp"

namespace lexrow::cpu::rows {

bool suits_filtering(const jobs::RowJob& job);
void filter_and_sort(const jobs::RowJob& job, const HostWorkspace& workspace);

}  // namespace lexrow::cpu::rows
