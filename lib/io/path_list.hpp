#pragma once

#include <string>
#include <vector>

#include "io/environment.hpp"

namespace lexrow::io {

/// The paths in a text file, one on each line. Empty lines are skipped, and a list with no path is
/// an error.
std::vector<std::string> read_path_list(const std::string& path, const Environment& environment);

}  // namespace lexrow::io
