#include "cuda/workspace.hpp"

#include <string>

#include <dlfcn.h>

#include <lexrow/error.hpp>

#include "cuda/resources.hpp"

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

  void deallocate(void* block, std::size_t /*bytes*/) noexcept override {
    try {
      const DeviceScope scope(device_);
      // Queued kernels may still use the block, and cudaFree does not promise to wait for them.
      cudaDeviceSynchronize();
      cudaFree(block);
    } catch (...) {  // NOLINT(bugprone-empty-catch): the device is gone, and its memory with it.
    }
  }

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

std::optional<bool> has_context(int device) {
  // The runtime has no such query, so ask the driver, if something has loaded it.
  const std::unique_ptr<void, Freer<dlclose>> driver(
      dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD));
  using GetState = int (*)(int device, unsigned* flags, int* active);
  const auto get_state =
      driver ? reinterpret_cast<GetState>(dlsym(driver.get(), "cuDevicePrimaryCtxGetState"))
             : nullptr;
  unsigned flags = 0;
  int active = 0;
  if (get_state == nullptr || get_state(device, &flags, &active) != 0) return std::nullopt;
  return active != 0;
}

DeviceScope::DeviceScope(int device) : device_(device) {
  check(cudaGetDevice(&previous_));
  check(cudaSetDevice(device));
}

// A thread that never chose a device reports device 0. Setting that would start it, and take memory
// on a GPU that the caller may want left alone.
DeviceScope::~DeviceScope() {
  if (previous_ != device_ && has_context(previous_).value_or(true)) cudaSetDevice(previous_);
}

std::unique_ptr<core::Allocator> make_device_allocator(int device) {
  return std::make_unique<DeviceAllocator>(device);
}

}  // namespace lexrow::cuda
