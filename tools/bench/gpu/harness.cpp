#include "bench/gpu/harness.hpp"

#include <algorithm>
#include <stdexcept>
#include <string_view>
#include <vector>

#include <benchmark/benchmark.h>
#include <cuda_profiler_api.h>

#include "cuda/device_memory.hpp"
#include "cuda/resources.hpp"

namespace lexrow::bench {
namespace {

Settings chosen;
bool failed = false;

class StateResults final : public Results {
 public:
  explicit StateResults(benchmark::State& state) : state_(state) {}
  void time(double milliseconds) override { state_.SetIterationTime(milliseconds / 1000); }
  void counter(const std::string& name, double value) override { state_.counters[name] = value; }

 private:
  benchmark::State& state_;
};

}  // namespace

const Settings& settings() { return chosen; }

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

void add_benchmark(const std::string& name, const std::function<void(Results&)>& body) {
  const auto run = [body](benchmark::State& state) {
    StateResults results(state);
    while (state.KeepRunning()) {
      try {
        body(results);
      } catch (const std::exception& error) {
        state.SkipWithError(error.what());
        failed = true;
      }
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), run)
      ->Iterations(1)
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
}

void expect_no_fault(const Buffer<u32>& fault, const std::string& who) {
  if (device().fetch(fault.data()) != 0) throw std::runtime_error(who + " gave a wrong result");
}

}  // namespace lexrow::bench

int main(int argc, char** argv) {
  using lexrow::bench::chosen;
  benchmark::Initialize(&argc, argv);
  for (int i = 1; i < argc; ++i) {
    const std::string_view argument = argv[i];
    if (argument == "--no-baselines") {
      chosen.baselines = false;
    } else if (argument.starts_with("--lines=")) {
      chosen.line_files.emplace_back(argument.substr(argument.find('=') + 1));
    } else {
      return benchmark::ReportUnrecognizedArguments(2, argv + i - 1) ? 2 : 0;
    }
  }
  lexrow::bench::add_word_benchmarks();
  lexrow::bench::add_row_benchmarks();
  lexrow::bench::add_grid_benchmarks();
  lexrow::bench::add_host_benchmarks();
  benchmark::RunSpecifiedBenchmarks();
  return lexrow::bench::failed ? 1 : 0;
}
