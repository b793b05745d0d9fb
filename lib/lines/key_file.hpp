// How a file of `only_in` or `not_in` is read, so that its keys get the codes of the main job's.
#pragma once

#include "lines/job.hpp"

namespace lexrow::lines {

LineOptions options_of(const KeyFile& file, const Job& main);

/// A list becomes lines of the main job's syntax. `name` is for a file without a path.
runs::Input open(const KeyFile& file, const std::string& name, const Job& main);

/// Throws if the job has taken the first key of a list for the header of a CSV file.
void require_header(const Job& job, const Job& main, const std::string& name);

}  // namespace lexrow::lines
