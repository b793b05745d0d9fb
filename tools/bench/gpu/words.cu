// Stable 32-bit argsort of words in device memory.
#include <algorithm>
#include <fstream>
#include <limits>
#include <random>
#include <stdexcept>
#include <vector>

#include <cub/device/device_scan.cuh>

#include <lexrow/words.hpp>

#include "api/context_state.hpp"
#include "bench/gpu/word_baselines.hpp"
#include "bench/word_workloads.hpp"
#include "cuda/launch.cuh"

namespace lexrow::bench {

/// Strictly rising (word, index) pairs of valid indices can only be the stable permutation. The
/// order is spoilt afterwards, so that the next contender cannot inherit it.
void check_order(DeviceTable table, u32* order, const std::string& who) {
  const auto fault = device().take_zeroed<u32>(1);
  cuda::for_each(device(), table.count - 1, [=, fault = fault.data()] __device__(u64 i) {
    if (order[i] >= table.count || order[i + 1] >= table.count) {
      *fault = 1;
      return;
    }
    const u8* a = table.bytes + u64{order[i]} * table.width;
    const u8* b = table.bytes + u64{order[i + 1]} * table.width;
    u32 at = 0;
    while (at < table.width && a[at] == b[at]) ++at;
    if (at < table.width ? a[at] > b[at] : order[i] >= order[i + 1]) *fault = 1;
  });
  expect_no_fault(fault, who);
  cuda::check(cudaMemset(order, 0, table.count * sizeof(u32)));
}

/// Times the same words as variable-length strings, without their NUL padding.
double time_as_strings(DeviceTable table, u32* order) {
  const auto offset_buffer = device().take_zeroed<u64>(table.count + 1);
  const auto byte_buffer = device().take<u8>(u64{table.count} * table.width);
  u64* offsets = offset_buffer.data();
  u8* bytes = byte_buffer.data();
  cuda::for_each(device(), table.count, [=] __device__(u64 i) {
    u32 size = table.width;
    while (size > 0 && table.bytes[i * table.width + size - 1] == 0) --size;
    offsets[i] = size;
  });
  cuda::run_cub(device(), [&](void* storage, std::size_t& size) {
    return cub::DeviceScan::ExclusiveSum(storage, size, offsets, table.count + 1);
  });
  cuda::for_each(device(), table.count, [=] __device__(u64 i) {
    memcpy(bytes + offsets[i], table.bytes + i * table.width, offsets[i + 1] - offsets[i]);
  });

  Context context;
  const Strings strings{bytes, offsets, table.count, Memory::device};
  const double milliseconds = median_milliseconds([&] { argsort(context, strings, order); });
  check_order(table, order, "lexrow on strings");
  return milliseconds;
}

Buffer<u8> generate(const WordWorkload& workload) {
  auto table = device().take<u8>(workload.count * workload.width);
  cuda::for_each(device(), workload.count, [workload, bytes = table.data()] __device__(u64 i) {
    workload.write(i, bytes + i * workload.width);
  });
  return table;
}

namespace {

enum class Scope { everything, without_slow_baseline, sweep };

void measure(DeviceTable table, Scope scope, Results& results) {
  const auto order = device().take<u32>(table.count);
  Context context;
  const Words words{table.bytes, table.count, table.width, 0, Memory::device};
  const double own = profiled_milliseconds([&] { argsort(context, words, order.data()); });
  check_order(table, order.data(), "lexrow");
  results.time(own);
  results.counter("scratch_per_word", 1.0 * context.last_call().scratch_bytes / table.count);
  results.counter("rounds", detail::ContextState::of(context).rounds());
  context.release_scratch();
  if (scope != Scope::sweep) {
    results.counter("strings", time_as_strings(table, order.data()));
    results.counter("copy", copy_milliseconds(table.bytes, u64{table.count} * table.width));
  }
  if (!settings().baselines) return;

  double fastest = std::numeric_limits<double>::infinity();
  const auto baseline = [&](const std::string& name, void (*sort)(DeviceTable, u32*)) {
    const double milliseconds = median_milliseconds([&] { sort(table, order.data()); });
    check_order(table, order.data(), name);
    results.counter(name, milliseconds);
    fastest = std::min(fastest, milliseconds);
  };
  if (scope == Scope::everything) baseline("compare", argsort_by_comparing);
  baseline("cached", argsort_with_cached_chunk);
  if (scope != Scope::sweep || table.width <= 64) baseline("lsd", argsort_lsd);
  results.counter("speedup", fastest / own);
}

void add_workload(const std::string& name, const WordWorkload& workload, Scope scope) {
  add_benchmark(name, [=](Results& results) {
    const Buffer<u8> table = generate(workload);
    measure({table.data(), static_cast<u32>(workload.count), static_cast<u32>(workload.width)},
            scope, results);
  });
}

/// The lines of a file, shuffled and padded with NULs to a multiple of 8 bytes.
void measure_word_list(Results& results) {
  std::ifstream file(settings().word_list);
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  if (lines.empty()) throw std::runtime_error("no words in " + settings().word_list);
  std::shuffle(lines.begin(), lines.end(), std::mt19937_64(1));

  u32 width = 0;
  for (const std::string& line : lines) width = std::max<u32>(width, round_up(line.size(), 8));
  std::string padded(lines.size() * width, '\0');
  for (u64 i = 0; i < lines.size(); ++i) lines[i].copy(&padded[i * width], width);
  const auto table = device().take<u8>(padded.size());
  device().copy(table.data(), padded.data(), padded.size());
  measure({table.data(), static_cast<u32>(lines.size()), width}, Scope::everything, results);
}

}  // namespace

void add_word_benchmarks() {
  using Kind = WordWorkload::Kind;
  for (const WordWorkload& workload : word_workloads) {
    // Comparing byte by byte would take a minute on these two.
    const bool slow = workload.kind == Kind::staircase || workload.kind == Kind::equal;
    add_workload("words/" + std::string(workload.name), workload,
                 slow ? Scope::without_slow_baseline : Scope::everything);
  }
  if (!settings().word_list.empty()) add_benchmark("words/list", measure_word_list);

  for (const WordWorkload& workload : std::span(word_workloads).subspan(1, 3)) {
    const std::string name(workload.name);
    for (u64 power = 100; power <= 100'000'000; power *= 10) {
      for (const u64 count : {power, 3 * power}) {
        if (count > 100'000'000) continue;
        add_workload("word_counts/" + name + "/" + std::to_string(count), workload.resized(count),
                     Scope::sweep);
      }
    }
    for (const u64 width : {1, 2, 3, 5, 8, 13, 16, 31, 33, 64, 101, 256, 1001, 4096}) {
      add_workload("word_widths/" + name + "/" + std::to_string(width),
                   workload.resized(1'000'000, width), Scope::sweep);
    }
  }
}

}  // namespace lexrow::bench
