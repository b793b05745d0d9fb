#pragma once

#include "cli/rows/request.hpp"

namespace lexrow::cli::rows {

/// Sorts the last axis of a .npy array, a block of rows at a time. The input has been read up to
/// the end of the magic string.
void sort_npy_rows(const Request& request);

}  // namespace lexrow::cli::rows
