// A counting sort, which beats comparisons on long rows of keys of one or two bytes.
#pragma once

#include "cpu/workspace.hpp"
#include "jobs/row_job.hpp"

namespace lexrow::cpu::rows {

bool suits_counting(const jobs::RowJob& job, unsigned threads);
void sort_by_counting(const jobs::RowJob& job, const HostWorkspace& workspace);

}  // namespace lexrow::cpu::rows
