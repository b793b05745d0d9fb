#pragma once

#include "cli/sort/job.hpp"

namespace lexrow::cli::sort {

/// Whether the rest of the batch's source is in order, and under -u free of ties. Unless the check
/// is quiet, it prints the first line that is not.
bool check_order(Batch& batch, Job& job);

}  // namespace lexrow::cli::sort
