// What bench_cpu and bench_gpu share. A benchmark times lexrow and its baselines on one input, and
// throws if an output is wrong.
#pragma once

#include <functional>
#include <map>
#include <string>

namespace lexrow::bench {

/// Figures by name. Times are in milliseconds.
using Results = std::map<std::string, double>;

void add_benchmark(const std::string& name, const std::function<void(Results&)>& body);

/// Runs those whose name starts with `prefix`, and prints a line of JSON for each. One that fails
/// does not stop the others. Returns the exit status.
int run_benchmarks(const std::string& prefix);

using Step = std::function<void()>;

/// One run, by the wall clock.
double once(const Step& run);

/// The median of at least 5 runs after a warm-up, by the wall clock.
double wall_median(const Step& run);

}  // namespace lexrow::bench
