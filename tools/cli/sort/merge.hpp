#pragma once

#include <vector>

#include "cli/sort/window.hpp"
#include "cli/sort/writer.hpp"

namespace lexrow::cli::sort {

/// How many inputs the job's memory can merge at once, if a line takes up to `largest_line` bytes.
u64 widest_merge(const Job& job, u64 largest_line);

/// Merges the inputs to their ends. Of lines that tie, those of an earlier input come first.
void merge(std::vector<Window> windows, Writer& writer, Job& job);

}  // namespace lexrow::cli::sort
