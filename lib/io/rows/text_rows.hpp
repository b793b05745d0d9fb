#pragma once

#include "io/rows/request.hpp"

namespace lexrow::io::rows {

/// Sorts the rows of a text table, a block of lines at a time.
void sort_text_rows(const Request& request);

}  // namespace lexrow::io::rows
