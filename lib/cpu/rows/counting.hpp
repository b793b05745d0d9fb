// A counting sort, which beats comparisons on long rows of keys of one or two bytes.
#pragma once

#include "core/row_job.hpp"
#include "cpu/workspace.hpp"

namespace lexrow::cpu::rows {

bool suits_counting(const core::RowJob& job, unsigned threads);
void sort_by_counting(const core::RowJob& job, const Workspace& workspace);

}  // namespace lexrow::cpu::rows
