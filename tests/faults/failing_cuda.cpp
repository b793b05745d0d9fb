// The CUDA runtime's allocations, wrapped like the calls in failing_system.cpp.
#include <cuda_runtime_api.h>

#include "faults/injection.hpp"

namespace lexrow::test {

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
decltype(cudaMalloc) __real_cudaMalloc;
decltype(cudaMallocHost) __real_cudaMallocHost;
decltype(cudaStreamCreateWithFlags) __real_cudaStreamCreateWithFlags;
decltype(cudaEventCreateWithFlags) __real_cudaEventCreateWithFlags;
}

namespace {

/// Fails by asking for a petabyte, so that the runtime keeps the error as it would a real one.
template <class Create, class... Arguments>
cudaError_t attempt(const Create& create, Arguments... arguments) {
  if (!strikes(Fault::device_allocation)) return create(arguments...);
  void* block = nullptr;
  return __real_cudaMalloc(&block, size_t{1} << 50);
}

}  // namespace

extern "C" {

cudaError_t __wrap_cudaMalloc(void** block, size_t size) {
  return attempt(__real_cudaMalloc, block, size);
}

cudaError_t __wrap_cudaMallocHost(void** block, size_t size) {
  return attempt(__real_cudaMallocHost, block, size);
}

cudaError_t __wrap_cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return attempt(__real_cudaStreamCreateWithFlags, stream, flags);
}

cudaError_t __wrap_cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return attempt(__real_cudaEventCreateWithFlags, event, flags);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace lexrow::test
