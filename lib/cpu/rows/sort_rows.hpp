#pragma once

#include "core/row_job.hpp"
#include "cpu/workspace.hpp"

namespace lexrow::cpu {

void sort_rows(const core::RowJob& job, const Workspace& workspace);

}  // namespace lexrow::cpu
