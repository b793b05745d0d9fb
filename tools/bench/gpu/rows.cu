// Rows of random values in device memory.
#include <cmath>
#include <random>
#include <vector>

#include <lexrow/rows.hpp>

#include "bench/gpu/row_baselines.hpp"
#include "bench/word_workloads.hpp"
#include "cuda/launch.cuh"

namespace lexrow::bench {

/// Values that are a function of their position, so that no copy of the input has to be kept.
template <class T>
struct RandomRows {
  u64 rows;
  u64 size;
  const u64* offsets;  // Null for a matrix.

  [[nodiscard]] __device__ T value(u64 i) const { return (mix(i, 0) >> 11) * 0x1p-53; }

  __device__ static u64 hash(T value, u64 row) { return mix(__double_as_longlong(value), row); }

  [[nodiscard]] __device__ u64 row_of(u64 i) const {
    if (offsets == nullptr) return i / (size / rows);
    u64 row = 0;
    for (u64 step = u64{1} << (63 - __clzll(rows)); step > 0; step /= 2) {
      if (row + step < rows && offsets[row + step] <= i) row += step;
    }
    return row;
  }

  void fill(T* values) const {
    cuda::for_each(device(), size,
                   [values, input = *this] __device__(u64 i) { values[i] = input.value(i); });
  }
};

/// Each row must rise, and a sum of hashes shows that it holds the values that it was given.
template <class T>
__global__ void inspect_sorted(RandomRows<T> input, const T* sorted, cuda::Atomic64* faults) {
  u64 sum = 0;
  for (u64 i = cuda::thread_index(); i < input.size; i += u64{gridDim.x} * blockDim.x) {
    const u64 row = input.row_of(i);
    sum += input.hash(sorted[i], row) - input.hash(input.value(i), row);
    sum += i > 0 && sorted[i] < sorted[i - 1] && input.row_of(i - 1) == row;
  }
  atomicAdd(faults, sum);
}

template <class T>
void check_sorted(const RandomRows<T>& input, T* sorted, const std::string& who) {
  const auto faults = device().take_zeroed<u32>(2);
  cuda::launch(device(), inspect_sorted<T>, {1024, 256}, input, sorted,
               reinterpret_cast<cuda::Atomic64*>(faults.data()));
  expect_no_fault(faults, who);
  cuda::check(cudaMemset(sorted, 0, input.size * sizeof(T)));
}

template <class T>
void check_row_order(const T* values, const u32* order, u64 size, u64 columns) {
  const auto fault = device().take_zeroed<u32>(1);
  cuda::for_each(device(), size, [=, fault = fault.data()] __device__(u64 i) {
    const u64 column = i % columns;
    const T* row = values + (i - column);
    const u32 a = order[column == 0 ? i : i - 1];
    const u32 b = order[i];
    const bool valid = a < columns && b < columns;
    if (!valid || (column > 0 && (row[a] == row[b] ? a >= b : row[a] > row[b]))) *fault = 1;
  });
  expect_no_fault(fault, "lexrow's argsort");
}

Buffer<u64> even_offsets(u64 rows, u64 columns) {
  auto offsets = device().take<u64>(rows + 1);
  cuda::for_each(device(), rows + 1,
                 [=, offsets = offsets.data()] __device__(u64 i) { offsets[i] = i * columns; });
  return offsets;
}

namespace {

template <class T>
void measure_segmented(const RandomRows<T>& input, const T* values, T* sorted, const u64* offsets,
                       Results& results) {
  results["cub_segmented"] =
      median_milliseconds([&] { sort_segmented(values, sorted, input.size, offsets, input.rows); });
  check_sorted(input, sorted, "cub::DeviceSegmentedSort");
}

template <class T>
void measure_matrix(u64 rows, u64 columns, Results& results) {
  const RandomRows<T> input{rows, rows * columns, nullptr};
  const auto values = device().take<T>(input.size);
  const auto sorted = device().take<T>(input.size);
  input.fill(values.data());

  Context context;
  const Matrix from{values.data(), rows, columns, 0, Memory::device};
  const Matrix to{sorted.data(), rows, columns, 0, Memory::device};
  const double own = profiled_milliseconds([&] { sort_rows(context, from, to); });
  check_sorted(input, sorted.data(), "lexrow");
  const double copy = copy_milliseconds(values.data(), input.size * sizeof(T));
  results["lexrow"] = own;
  results["copy"] = copy;

  auto* order = reinterpret_cast<u32*>(sorted.data());
  results["argsort"] = median_milliseconds([&] { argsort_rows(context, from, order); });
  check_row_order(values.data(), order, input.size, columns);

  measure_segmented(input, values.data(), sorted.data(), even_offsets(rows, columns).data(),
                    results);
  const auto tuned = [&] {
    return sort_with_tuned_tile(values.data(), sorted.data(), rows, columns);
  };
  if (!tuned()) return;
  results["cub_tuned"] = median_milliseconds(tuned);
  check_sorted(input, sorted.data(), "tuned CUB");
}

using Lengths = std::function<u64(double uniform)>;

void measure_segments(const Lengths& length, u64 size, Results& results) {
  std::mt19937_64 random(1);
  std::vector<u64> ends{0};
  while (ends.back() < size) ends.push_back(ends.back() + length((random() >> 11) * 0x1p-53));
  const auto offsets = device().take<u64>(ends.size());
  device().copy(offsets.data(), ends.data(), ends.size() * sizeof(u64));
  const RandomRows<float> input{ends.size() - 1, ends.back(), offsets.data()};
  const auto values = device().take<float>(input.size);

  Context context;
  const Segments segments{values.data(), offsets.data(), input.rows, Memory::device};
  results["lexrow"] = profiled_milliseconds([&] { sort_segments(context, segments); },
                                            [&] { input.fill(values.data()); });
  check_sorted(input, values.data(), "lexrow");
  results["copy"] = copy_milliseconds(values.data(), input.size * sizeof(float));
  const auto sorted = device().take<float>(input.size);
  input.fill(values.data());
  measure_segmented(input, values.data(), sorted.data(), offsets.data(), results);
}

template <class T>
void add_matrix(const std::string& group, u64 rows, u64 columns) {
  add_benchmark(group + "/float" + std::to_string(8 * sizeof(T)) + "/" + std::to_string(rows) +
                    "/" + std::to_string(columns),
                [=](Results& results) { measure_matrix<T>(rows, columns, results); });
}

}  // namespace

void add_row_benchmarks() {
  add_matrix<float>("rows", 10'000'000, 16);
  add_matrix<float>("rows", 1'000'000, 100);
  add_matrix<double>("rows", 30'000, 200);
  add_matrix<float>("rows", 1'000'000, 1024);
  add_matrix<float>("rows", 500'000, 2048);
  add_matrix<float>("rows", 10'000, 32'768);

  constexpr u64 size = 200'000'000;
  for (const u64 columns : {1,    2,     3,     5,     8,     9,      16,     17,     33,   64,
                            65,   100,   129,   256,   257,   513,    1023,   1025,   2049, 4096,
                            8193, 16384, 16385, 32768, 32769, 131073, 262145, 1000000}) {
    add_matrix<float>("row_lengths", size / columns, columns);
    add_matrix<double>("row_lengths", size / 2 / columns, columns);
  }

  const std::pair<const char*, Lengths> mixes[] = {
      {"0 to 8", [](double u) -> u64 { return 9 * u; }},
      {"0 to 200", [](double u) -> u64 { return 201 * u; }},
      {"0 to 5,000", [](double u) -> u64 { return 5001 * u; }},
      {"0 to 100,000", [](double u) -> u64 { return 100'001 * u; }},
      {"Log-uniform to 1M", [](double u) -> u64 { return std::pow(1e6, u) - 1; }},
      {"A power law to 1M", [](double u) -> u64 { return 1 / (u + 1e-6); }}};
  for (const auto& mix : mixes) {
    add_benchmark(std::string("segments/") + mix.first, [length = mix.second](Results& results) {
      measure_segments(length, size, results);
    });
  }
}

}  // namespace lexrow::bench
