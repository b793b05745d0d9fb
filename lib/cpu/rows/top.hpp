// `top` as a selection: each row is filtered, and only its candidates are sorted.
#pragma once

#include "core/row_job.hpp"
#include "cpu/workspace.hpp"

namespace lexrow::cpu::rows {

bool suits_filtering(const core::RowJob& job);
void filter_and_sort(const core::RowJob& job, const Workspace& workspace);

}  // namespace lexrow::cpu::rows
