// What the GPU benchmarks share: their own memory, and timing by CUDA events.
#pragma once

#include <string>
#include <vector>

#include "bench/harness.hpp"
#include "cuda/workspace.hpp"

namespace lexrow::bench {

using base::Buffer;

/// For the benchmarks' own buffers and kernels, on the default stream.
const cuda::Workspace& device();

/// The median of at least 5 runs after a warm-up, by CUDA events. `restore` runs untimed before
/// each.
double median_milliseconds(const Step& run, const Step& restore = [] {});

/// The same for lexrow's own call, which is the one that `ncu --profile-from-start off` sees.
double profiled_milliseconds(const Step& run, const Step& restore = [] {});

double copy_milliseconds(const void* data, u64 bytes);

/// Fails the benchmark unless the device's flag is 0.
void expect_no_fault(const Buffer<u32>& fault, const std::string& who);

/// The lines of each file are a further workload.
void add_word_benchmarks(const std::vector<std::string>& files);
void add_row_benchmarks();
void add_grid_benchmarks();
void add_host_benchmarks();

}  // namespace lexrow::bench
