#include <cstdint>

#include "bench/gpu/row_grid.hpp"
#include "bench/word_workloads.hpp"
#include "cuda/launch.cuh"
#include "jobs/number_keys.hpp"

namespace lexrow::bench {
namespace {

struct Numbers {
  void* data;
  Type type;
  u64 columns;

  explicit Numbers(const Matrix& matrix)
      : data(const_cast<void*>(matrix.values.data())),
        type(matrix.values.type()),
        columns(matrix.columns) {}

  __device__ double operator()(u64 row, u64 column) const {
    const u64 i = row * columns + column;
    if (type == Type::bfloat16) return __uint_as_float(u32{static_cast<u16*>(data)[i]} << 16);
    if (type == Type::float32) return static_cast<float*>(data)[i];
    return type == Type::int64 ? static_cast<std::int64_t*>(data)[i]
                               : static_cast<double*>(data)[i];
  }

  __device__ void set(u64 i, double value) const {
    if (type == Type::bfloat16) static_cast<u16*>(data)[i] = __float_as_uint(value) >> 16;
    if (type == Type::float32) static_cast<float*>(data)[i] = value;
    if (type == Type::float64) static_cast<double*>(data)[i] = value;
    if (type == Type::int64) static_cast<std::int64_t*>(data)[i] = value * 0x1p24;
  }
};

__device__ float make_value(Values values, u64 i, u64 column) {
  const float normal = normcdfinvf(((mix(i, 0) >> 41) + 0.5F) * 0x1p-23F);
  switch (values) {
    case Values::relu:
      return normal > 0 ? normal : 0;
    case Values::softmax:
      return expf(3 * normal - 14);
    case Values::counts:
      return floorf(expf(normal));
    case Values::rounded:
      return __uint_as_float(__float_as_uint(normal) & 0xFFFF0000);
    case Values::rising:
      return column;
    case Values::falling:
      return -1.0F - column;
    case Values::equal:
      return 1;
    default:
      return normal;
  }
}

__global__ void read_kernel(const uint4* vectors, u64 count, u32* found) {
  u32 most = 0;
#pragma unroll
  for (u64 step = 0; step < 4; ++step) {
    const u64 i = (blockIdx.x * u64{4} + step) * blockDim.x + threadIdx.x;
    const uint4 vector = i < count ? vectors[i] : uint4{};
    most = max(most, max(max(vector.x, vector.y), max(vector.z, vector.w)));
  }
  if (most == 0x7FFFFFFF) *found = 1;
}

/// Calls `is_counted(row, column)` on the whole matrix, then `is_right(row, count)` on each row.
template <class Counted, class Right>
void check_counts(const Matrix& matrix, Counted is_counted, Right is_right) {
  constexpr u64 step = 64;
  const u64 columns = matrix.columns;
  const u64 threads = divide_up(columns, step);
  const auto counts = device().take_zeroed<u32>(matrix.rows);
  cuda::for_each(device(), matrix.rows * threads, [=, counts = counts.data()] __device__(u64 i) {
    u32 count = 0;
    for (u64 at = i % threads; at < columns; at += threads) count += is_counted(i / threads, at);
    if (count > 0) atomicAdd(&counts[i / threads], count);
  });
  const auto fault = device().take_zeroed<u32>(1);
  cuda::for_each(device(), matrix.rows,
                 [=, counts = counts.data(), fault = fault.data()] __device__(u64 row) {
                   if (!is_right(counts[row])) *fault = 1;
                 });
  expect_no_fault(fault, "lexrow's selection");
}

}  // namespace

void fill(const Matrix& matrix, Values values) {
  const Numbers numbers(matrix);
  cuda::for_each(device(), matrix.rows * matrix.columns, [=] __device__(u64 i) {
    numbers.set(i, make_value(values, i, i % numbers.columns));
  });
}

void read_once(const Matrix& matrix) {
  const u64 count = matrix.rows * matrix.columns * jobs::size_of(matrix.values.type()) / 16;
  cuda::launch(device(), read_kernel, cuda::grid_for(divide_up(count, 4)),
               static_cast<const uint4*>(matrix.values.data()), count,
               device().take<u32>(1).data());
}

void check_order(const Matrix& matrix, bool descending, jobs::Indices order, u64 kept) {
  const Numbers at(matrix);
  const auto precedes = [=] __device__(u64 row, u64 a, u64 b) -> bool {
    return at(row, a) == at(row, b) ? a < b : (at(row, a) > at(row, b)) == descending;
  };
  const auto fault = device().take_zeroed<u32>(1);
  cuda::for_each(device(), matrix.rows * kept, [=, fault = fault.data()] __device__(u64 i) {
    const u64 before = order[i % kept == 0 ? i : i - 1];
    const bool valid = before < at.columns && order[i] < at.columns;
    if (!valid || (i % kept > 0 && !precedes(i / kept, before, order[i]))) *fault = 1;
  });
  expect_no_fault(fault, "lexrow's argsort");
  if (kept == matrix.columns) return;
  check_counts(
      matrix,
      [=] __device__(u64 row, u64 column) {
        return precedes(row, column, order[row * kept + kept - 1]);
      },
      [=] __device__(u32 count) { return count == kept - 1; });
}

void check_values(const Matrix& matrix, jobs::Indices order, const Matrix& sorted) {
  const Numbers at(matrix);
  const Numbers result(sorted);
  const auto fault = device().take_zeroed<u32>(1);
  cuda::for_each(device(), sorted.rows * sorted.columns,
                 [=, fault = fault.data()] __device__(u64 i) {
                   if (result(0, i) != at(i / result.columns, order[i])) *fault = 1;
                 });
  expect_no_fault(fault, "lexrow's sort");
}

void check_rank(const Matrix& matrix, u64 rank, const Matrix& selected) {
  const Numbers at(matrix);
  const Numbers result(selected);
  check_counts(
      matrix, [=] __device__(u64 row, u64 column) { return at(row, column) < result(row, 0); },
      [=] __device__(u32 count) { return count <= rank; });
  check_counts(
      matrix, [=] __device__(u64 row, u64 column) { return at(row, column) <= result(row, 0); },
      [=] __device__(u32 count) { return count > rank; });
}

}  // namespace lexrow::bench
