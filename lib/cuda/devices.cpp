// Finds the GPUs, and says why one cannot be used.
#include "cuda/devices.hpp"

#include <optional>

#include <lexrow/error.hpp>

#include "cuda/engine.hpp"
#include "cuda/workspace.hpp"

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

cudaMemoryType memory_type(const void* data) {
  cudaPointerAttributes attributes{};
  if (cudaPointerGetAttributes(&attributes, data) != cudaSuccess) cudaGetLastError();
  return attributes.type;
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
  cudaPointerAttributes attributes{};
  const cudaError_t status = cudaPointerGetAttributes(&attributes, data);
  if (status != cudaSuccess) count_devices();  // It names a missing driver or GPU.
  check(status);
  // Memory on another GPU has no `devicePointer` for the current one, short of peer access.
  if (attributes.type == cudaMemoryTypeDevice) return attributes.device;
  if (attributes.devicePointer == nullptr) {
    throw Error(ErrorCode::invalid_argument,
                "the view says device memory, but an array is in pageable host memory");
  }
  return current_device();
}

void wait_for(int device, CUstream_st* stream) {
  const DeviceScope scope(device);
  check(cudaStreamSynchronize(stream));
}

bool is_running() {
  for (int device = 0; const std::optional<bool> started = has_context(device); ++device) {
    if (*started) return true;
  }
  return false;
}

bool is_pinned(const void* data) { return memory_type(data) == cudaMemoryTypeHost; }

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

void require_on_host(const jobs::Operands& operands) {
  for (const jobs::Operand& operand : operands) {
    const jobs::Area area = operand.area();
    if (area.bytes() > 0 && memory_type(area.data) == cudaMemoryTypeDevice) {
      throw Error(ErrorCode::invalid_argument,
                  "an array is in device memory: set the view's `memory` to `Memory::device`");
    }
  }
}

void require_on_device(int device, const jobs::Operands& operands) {
  for (const jobs::Operand& operand : operands) {
    const jobs::Area area = operand.area();
    if (area.bytes() > 0 && device_of(area.data) != device) {
      throw Error(ErrorCode::invalid_argument, "the arrays of one call are on different GPUs");
    }
  }
}

}  // namespace lexrow::cuda
