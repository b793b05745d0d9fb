// What the GPU benchmarks share. Each benchmark times lexrow and its baselines on one input, checks
// every output, and reports the baselines' times in milliseconds as counters.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cuda/workspace.hpp"

namespace lexrow::bench {

using base::Buffer;

struct Settings {
  bool baselines = true;                ///< Cleared by --no-baselines.
  std::vector<std::string> line_files;  ///< One for each --lines=FILE.
};

const Settings& settings();

/// For the benchmarks' own buffers and kernels, on the default stream.
const cuda::Workspace& device();

using Step = std::function<void()>;

/// The median of at least 5 runs after a warm-up, by CUDA events. `restore` runs untimed before
/// each.
double median_milliseconds(const Step& run, const Step& restore = [] {});

/// The same for lexrow's own call, which is the one that `ncu --profile-from-start off` sees.
double profiled_milliseconds(const Step& run, const Step& restore = [] {});

double copy_milliseconds(const void* data, u64 bytes);

class Results {
 public:
  virtual ~Results() = default;
  virtual void time(double milliseconds) = 0;
  virtual void counter(const std::string& name, double value) = 0;
};

void add_benchmark(const std::string& name, const std::function<void(Results&)>& body);

/// Fails the benchmark unless the device's flag is 0.
void expect_no_fault(const Buffer<u32>& fault, const std::string& who);

void add_word_benchmarks();
void add_row_benchmarks();
void add_grid_benchmarks();
void add_host_benchmarks();

}  // namespace lexrow::bench
