#pragma once

#include <string_view>

#include "cli/rows/request.hpp"

namespace lexrow::cli::rows {

/// Sorts the rows of a text table, a block of lines at a time. `start` has been read from the input
/// already.
void sort_text_rows(const Request& request, std::string_view start);

}  // namespace lexrow::cli::rows
