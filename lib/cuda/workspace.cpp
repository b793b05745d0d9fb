#include "cuda/workspace.hpp"

#include <string>

#include <lexrow/error.hpp>

namespace lexrow::cuda {
namespace {

class DeviceAllocator final : public core::Allocator {
 public:
  explicit DeviceAllocator(int device) : device_(device) {}

  void* allocate(std::size_t bytes) override {
    const DeviceScope scope(device_);
    void* block = nullptr;
    const cudaError_t status = cudaMalloc(&block, bytes);
    if (status != cudaErrorMemoryAllocation) check(status);
    if (status != cudaSuccess) cudaGetLastError();
    return status == cudaSuccess ? block : nullptr;
  }

  // cudaFree waits for the kernels that still use the block.
  void deallocate(void* block, std::size_t /*bytes*/) noexcept override { cudaFree(block); }

  [[nodiscard]] std::string name() const override {
    return "memory on GPU " + std::to_string(device_);
  }

 private:
  int device_;
};

}  // namespace

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the next CUB call would report it again.
  throw Error(
      status == cudaErrorMemoryAllocation ? ErrorCode::out_of_memory : ErrorCode::device_failure,
      std::string("CUDA: ") + cudaGetErrorString(status));
}

DeviceScope::DeviceScope(int device) {
  check(cudaGetDevice(&previous_));
  check(cudaSetDevice(device));
}

DeviceScope::~DeviceScope() { cudaSetDevice(previous_); }

std::unique_ptr<core::Allocator> make_device_allocator(int device) {
  return std::make_unique<DeviceAllocator>(device);
}

}  // namespace lexrow::cuda
