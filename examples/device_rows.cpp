// Sorts 30,000 rows of 200 doubles that lie on the GPU, in one call and on a stream of our own.
#include <algorithm>
#include <iostream>
#include <random>
#include <stdexcept>
#include <vector>

#include <cuda_runtime_api.h>

#include <lexrow/lexrow.hpp>

namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

}  // namespace

int main() try {
  constexpr std::size_t rows = 30'000;
  constexpr std::size_t columns = 200;
  std::vector<double> values(rows * columns);
  std::ranges::generate(values, std::mt19937());
  const std::size_t bytes = values.size() * sizeof(double);

  cudaStream_t stream = nullptr;
  void* device = nullptr;
  check(cudaStreamCreate(&stream));
  check(cudaMalloc(&device, bytes));
  check(cudaMemcpyAsync(device, values.data(), bytes, cudaMemcpyHostToDevice, stream));

  // The sort is queued on the stream like a kernel, between the two copies.
  lexrow::Context context({.stream = stream});
  lexrow::sort_rows(context, {.values = static_cast<double*>(device),
                              .rows = rows,
                              .columns = columns,
                              .memory = lexrow::Memory::device});

  check(cudaMemcpyAsync(values.data(), device, bytes, cudaMemcpyDeviceToHost, stream));
  check(cudaStreamSynchronize(stream));
  check(cudaFree(device));
  check(cudaStreamDestroy(stream));

  const bool sorted = std::is_sorted(values.end() - columns, values.end());
  std::cout << "the last row is " << (sorted ? "sorted" : "not sorted") << '\n';
  return sorted ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
