#pragma once

#include "lines/sorter.hpp"

namespace lexrow::lines {

/// Merges the runs of a sorter, in as many passes as memory calls for. The last one has the gate.
void merge_runs(runs::Runs runs, u64 largest_line, bool known_sorted, const LinePlan& plan,
                Writer& writer, Job& job, const Gate& gate = {});

/// Merges files that are sorted already, as many at once as the limits allow.
void merge_files(const Files& files, base::Sink& sink, Job& job);

}  // namespace lexrow::lines
