#pragma once

#include "cpu/workspace.hpp"
#include "jobs/row_job.hpp"

namespace lexrow::cpu::rows {

/// If the job is a whole argsort, and its rows are all in order or all strictly in reverse order,
/// writes its results and returns true. Other input is found out within a few values.
bool write_if_presorted(const jobs::RowJob& job, const HostWorkspace& workspace);

}  // namespace lexrow::cpu::rows
