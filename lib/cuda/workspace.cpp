#include "cuda/workspace.hpp"

#include <chrono>
#include <string>

#include <dlfcn.h>

#include <lexrow/error.hpp>

#include "base/sample.hpp"
#include "cuda/resources.hpp"

namespace lexrow::cuda {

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

u64 unpredictable_seed() {
  return base::mix(std::chrono::steady_clock::now().time_since_epoch().count());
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

}  // namespace lexrow::cuda
