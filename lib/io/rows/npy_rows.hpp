#pragma once

#include "io/rows/request.hpp"

namespace lexrow::io::rows {

/// Sorts the last axis of a .npy array, a block of rows at a time.
void sort_npy_rows(const Request& request);

}  // namespace lexrow::io::rows
