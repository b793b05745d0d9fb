// Finds the GPUs, and says why one cannot be used.
#include "cuda/devices.hpp"

#include <dlfcn.h>

#include <lexrow/error.hpp>

#include "cuda/engine.hpp"
#include "cuda/offsets.hpp"
#include "cuda/resources.hpp"

namespace lexrow::cuda {
namespace {

int count_devices() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess) return count;
  cudaGetLastError();
  int driver = 0;
  cudaDriverGetVersion(&driver);
  throw Error(ErrorCode::unavailable,
              std::string("no usable GPU: ") +
                  (driver == 0 ? "no NVIDIA driver is installed" : cudaGetErrorString(status)));
}

/// Empty if lexrow's kernels run on the device.
std::string problem_with(int device) {
  try {
    const DeviceScope scope(device);
    check(probe_kernel_image());
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace

std::vector<Gpu> list_gpus() {
  std::vector<Gpu> gpus;
  for (int device = 0, count = count_devices(); device < count; ++device) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, device));
    gpus.push_back({.device = device,
                    .name = properties.name,
                    .memory_bytes = properties.totalGlobalMem,
                    .compute_capability = 10 * properties.major + properties.minor,
                    .problem = problem_with(device)});
  }
  return gpus;
}

int current_device() {
  count_devices();
  int device = 0;
  check(cudaGetDevice(&device));
  return device;
}

int device_of(const void* data) {
  count_devices();
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, data));
  if (attributes.devicePointer == nullptr) {
    throw Error(ErrorCode::invalid_argument,
                "the view says device memory, but an array is in pageable host memory");
  }
  return attributes.type == cudaMemoryTypeDevice ? attributes.device : current_device();
}

bool is_running() {
  // The runtime has no such query, so ask the driver, if something has loaded it.
  const std::unique_ptr<void, Freer<dlclose>> driver(
      dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD));
  if (!driver) return false;
  using GetState = int (*)(int device, unsigned* flags, int* active);
  const auto get_state =
      reinterpret_cast<GetState>(dlsym(driver.get(), "cuDevicePrimaryCtxGetState"));
  unsigned flags = 0;
  int active = 0;
  for (int device = 0; get_state != nullptr && get_state(device, &flags, &active) == 0; ++device) {
    if (active != 0) return true;
  }
  return false;
}

bool is_pinned(const void* data) {
  cudaPointerAttributes attributes{};
  if (cudaPointerGetAttributes(&attributes, data) != cudaSuccess) cudaGetLastError();
  return attributes.type == cudaMemoryTypeHost;
}

u32 shared_bytes_of(int device) {
  int bytes = 0;
  check(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
  return bytes;
}

void require_usable(int device) {
  const int count = count_devices();
  const std::string name = "GPU " + std::to_string(device);
  if (device < 0 || device >= count) {
    throw Error(ErrorCode::unavailable,
                "there is no " + name + ": this machine has " + std::to_string(count));
  }
  if (const std::string problem = problem_with(device); !problem.empty()) {
    throw Error(ErrorCode::unavailable, name + " is not usable: " + problem);
  }
}

void require_on_device(int device, std::initializer_list<const void*> arrays) {
  for (const void* array : arrays) {
    if (array != nullptr && device_of(array) != device) {
      throw Error(ErrorCode::invalid_argument, "the arrays of one call are on different GPUs");
    }
  }
}

}  // namespace lexrow::cuda
