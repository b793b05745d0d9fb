// The figures of the CUDA back end that need C++.
//
//   bench_gpu PREFIX [FILE...]
#include <algorithm>
#include <iostream>
#include <stdexcept>
#include <vector>

#include <cuda_profiler_api.h>

#include "bench/gpu/device.hpp"
#include "cuda/device_memory.hpp"
#include "cuda/resources.hpp"

namespace lexrow::bench {

const cuda::Workspace& device() {
  static base::Scratch scratch(std::make_unique<cuda::DeviceMemory>(0), 0);
  static const cuda::Workspace workspace{nullptr, scratch, 0};
  return workspace;
}

double median_milliseconds(const Step& run, const Step& restore) {
  const cuda::Event start = cuda::make_event(cudaEventDefault);
  const cuda::Event stop = cuda::make_event(cudaEventDefault);
  restore();
  run();
  std::vector<float> times;
  for (float total = 0; times.size() < 5 || (total < 10 && times.size() < 51);
       total += times.back()) {
    restore();
    cuda::check(cudaEventRecord(start.get()));
    run();
    cuda::check(cudaEventRecord(stop.get()));
    cuda::check(cudaEventSynchronize(stop.get()));
    cuda::check(cudaEventElapsedTime(&times.emplace_back(), start.get(), stop.get()));
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

double profiled_milliseconds(const Step& run, const Step& restore) {
  const double milliseconds = median_milliseconds(run, restore);
  restore();
  cuda::check(cudaProfilerStart());
  run();
  cuda::check(cudaProfilerStop());
  return milliseconds;
}

double copy_milliseconds(const void* data, u64 bytes) {
  const auto copy = device().take<u8>(bytes);
  return median_milliseconds([&] { device().copy(copy.data(), data, bytes); });
}

void expect_no_fault(const Buffer<u32>& fault, const std::string& who) {
  if (device().fetch(fault.data()) != 0) throw std::runtime_error(who + " gave a wrong result");
}

}  // namespace lexrow::bench

int main(int argc, char** argv) {
  if (argc < 2) {
    std::cerr << "usage: bench_gpu PREFIX [FILE...]\n";
    return 2;
  }
  lexrow::bench::add_word_benchmarks({argv + 2, argv + argc});
  lexrow::bench::add_row_benchmarks();
  lexrow::bench::add_grid_benchmarks();
  lexrow::bench::add_host_benchmarks();
  return lexrow::bench::run_benchmarks(argv[1]);
}
