// Stable 32-bit argsort of words in device memory.
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <vector>

#include <cub/device/device_scan.cuh>

#include <lexrow/words.hpp>

#include "bench/gpu/word_baselines.hpp"
#include "bench/word_workloads.hpp"
#include "cuda/launch.cuh"

namespace lexrow::bench {

struct DeviceStrings {
  Buffer<u8> bytes;
  Buffer<u64> offsets;

  [[nodiscard]] u64 count() const { return offsets.size() - 1; }

  [[nodiscard]] cuda::Text text() const {
    return {{.layout = jobs::Table::Layout::strings,
             .bytes = bytes.data(),
             .count = count(),
             .offsets = jobs::indices_at(offsets.data())},
            bytes.data(),
            bytes.data() + bytes.size()};
  }
};

/// Strictly rising (word, index) pairs of valid indices can only be the stable permutation. The
/// order is spoilt afterwards, so that the next contender cannot inherit it.
void check_order(const jobs::Table& table, u32* order, const std::string& who) {
  const auto fault = device().take_zeroed<u32>(1);
  cuda::for_each(device(), table.count - 1, [=, fault = fault.data()] __device__(u64 i) {
    if (order[i] >= table.count || order[i + 1] >= table.count) {
      *fault = 1;
      return;
    }
    const jobs::Word a = table[order[i]];
    const jobs::Word b = table[order[i + 1]];
    u64 at = 0;
    while (at < min(a.size, b.size) && a.bytes[at] == b.bytes[at]) ++at;
    const int left = at < a.size ? a.bytes[at] : -1;
    const int right = at < b.size ? b.bytes[at] : -1;
    if (left != right ? left > right : order[i] >= order[i + 1]) *fault = 1;
  });
  expect_no_fault(fault, who);
  cuda::check(cudaMemset(order, 0, table.count * sizeof(u32)));
}

DeviceStrings without_padding(DeviceTable table) {
  DeviceStrings strings{device().take<u8>(u64{table.count} * table.width),
                        device().take_zeroed<u64>(table.count + 1)};
  u64* offsets = strings.offsets.data();
  cuda::for_each(device(), table.count, [=] __device__(u64 i) {
    u32 size = table.width;
    while (size > 0 && table.bytes[i * table.width + size - 1] == 0) --size;
    offsets[i] = size;
  });
  cuda::run_cub(device(), [&](void* storage, std::size_t& size) {
    return cub::DeviceScan::ExclusiveSum(storage, size, offsets, table.count + 1);
  });
  cuda::for_each(device(), table.count, [=, bytes = strings.bytes.data()] __device__(u64 i) {
    memcpy(bytes + offsets[i], table.bytes + i * table.width, offsets[i + 1] - offsets[i]);
  });
  return strings;
}

Buffer<u8> generate(const WordWorkload& workload) {
  auto table = device().take<u8>(workload.count * workload.width);
  cuda::for_each(device(), workload.count, [workload, bytes = table.data()] __device__(u64 i) {
    workload.write(i, bytes + i * workload.width);
  });
  return table;
}

namespace {

constexpr u64 sweep_counts[] = {1000,    10'000,    30'000,     100'000,
                                300'000, 1'000'000, 10'000'000, 100'000'000};
constexpr u64 sweep_widths[] = {1, 2, 4, 5, 8, 16, 32, 96, 1000};
constexpr u64 largest_swept_table = 3'200'000'000;

DeviceStrings read_lines(const std::string& path) {
  std::ifstream file(path);
  std::string bytes;
  std::vector<u64> offsets{0};
  for (std::string line; std::getline(file, line);) offsets.push_back(bytes.append(line).size());
  if (bytes.empty()) throw std::runtime_error("no text in " + path);
  DeviceStrings strings{device().take<u8>(bytes.size()), device().take<u64>(offsets.size())};
  device().copy(strings.bytes.data(), bytes.data(), bytes.size());
  device().copy(strings.offsets.data(), offsets.data(), offsets.size() * sizeof(u64));
  return strings;
}

using Baselines = std::vector<std::pair<std::string, std::function<void(u32*)>>>;

/// `words` and `table` are the same words, as lexrow's caller and as the check see them.
template <class View>
void measure(const View& words, const jobs::Table& table, const Baselines& baselines,
             Results& results) {
  const auto order = device().take<u32>(table.count);
  Context context;
  const double own = profiled_milliseconds([&] { argsort(context, words, order.data()); });
  check_order(table, order.data(), "lexrow");
  results["lexrow"] = own;
  results["scratch_per_word"] = 1.0 * context.last_call().scratch_bytes / table.count;
  results["count"] = table.count;
  context.release_scratch();

  for (const auto& baseline : baselines) {
    const double milliseconds = median_milliseconds([&] { baseline.second(order.data()); });
    check_order(table, order.data(), baseline.first);
    results[baseline.first] = milliseconds;
  }
}

void measure_strings(const DeviceStrings& strings, Results& results) {
  const cuda::Text text = strings.text();
  measure(Strings{strings.bytes.data(), strings.offsets.data(), strings.count(), Memory::device},
          text.table, {{"cached", [&](u32* order) { argsort_with_cached_chunk(text, order); }}},
          results);
}

void measure_words(DeviceTable table, bool in_sweep, Results& results) {
  Baselines baselines{{"cached", [=](u32* order) { argsort_with_cached_chunk(table, order); }}};
  if (!in_sweep || table.width <= 64) {
    baselines.emplace_back("lsd", [=](u32* order) { argsort_lsd(table, order); });
  }
  results["width"] = table.width;
  measure(Words{table.bytes, table.count, table.width, 0, Memory::device},
          {.bytes = table.bytes, .count = table.count, .width = table.width, .stride = table.width},
          baselines, results);
}

/// Adds `words` + name for the table as it is, and `strings` + name for it without its padding.
void add_workload(const std::string& name, const WordWorkload& workload, bool in_sweep) {
  for (const bool fixed_width : {true, false}) {
    add_benchmark((fixed_width ? "words" : "strings") + name, [=](Results& results) {
      const Buffer<u8> bytes = generate(workload);
      const DeviceTable table{bytes.data(), static_cast<u32>(workload.count),
                              static_cast<u32>(workload.width)};
      if (fixed_width) return measure_words(table, in_sweep, results);
      measure_strings(without_padding(table), results);
    });
  }
}

}  // namespace

void add_word_benchmarks(const std::vector<std::string>& files) {
  for (const WordWorkload& workload : word_workloads) {
    add_workload(std::string("/").append(workload.name), workload, false);
  }
  for (const WordWorkload& workload : word_workloads) {
    if (workload.kind != WordWorkload::Kind::staircase) continue;
    add_workload("/short_staircase", workload.resized(10'000), false);
  }
  for (const std::string& path : files) {
    add_benchmark("lines/" + std::filesystem::path(path).stem().string(),
                  [=](Results& results) { measure_strings(read_lines(path), results); });
  }

  for (const WordWorkload& workload : word_workloads) {
    using Kind = WordWorkload::Kind;
    if (workload.width > 100 || workload.kind == Kind::random || workload.kind == Kind::uuids)
      continue;
    for (const u64 count : sweep_counts) {
      for (const u64 width : sweep_widths) {
        if (count * width > largest_swept_table) continue;
        add_workload("_sweep/" + std::string(workload.name) + "/" + std::to_string(count) + "/" +
                         std::to_string(width),
                     workload.resized(count, width), true);
      }
    }
  }
}

}  // namespace lexrow::bench
