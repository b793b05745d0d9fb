#include "cuda/device_memory.hpp"

#include <utility>

namespace lexrow::cuda {
namespace {

/// `cudaFree` waits for the whole device, and `cudaFreeAsync` does not. The blocks still come from
/// `cudaMalloc`, which maps gigabytes twenty times as fast as a stream-ordered pool grows.
class DefaultAllocator final : public DeviceAllocator {
 public:
  void* allocate(std::size_t bytes, cudaStream_t /*stream*/) override {
    void* block = nullptr;
    const cudaError_t status = cudaMalloc(&block, bytes);
    if (status != cudaErrorMemoryAllocation) check(status);
    if (status != cudaSuccess) cudaGetLastError();
    return status == cudaSuccess ? block : nullptr;
  }

  void deallocate(void* block, std::size_t /*bytes*/) noexcept override {
    if (cudaFreeAsync(block, stream_.get()) == cudaSuccess) {
      cudaStreamSynchronize(stream_.get());  // Only now is the memory free.
    } else {
      cudaGetLastError();  // Some virtual GPUs have no stream-ordered memory calls.
      cudaFree(block);
    }
  }

 private:
  Stream stream_ = make_stream();
};

}  // namespace

DeviceMemory::DeviceMemory(int device, cudaStream_t stream,
                           std::shared_ptr<DeviceAllocator> allocator)
    : device_(device), stream_(stream), allocator_(std::move(allocator)) {}

void* DeviceMemory::allocate(std::size_t bytes) {
  const DeviceScope scope(device_);
  if (!allocator_) allocator_ = std::make_shared<DefaultAllocator>();
  if (!last_use_) last_use_ = make_event();
  return allocator_->allocate(bytes, stream_);
}

void DeviceMemory::deallocate(void* block, std::size_t bytes) noexcept {
  try {
    const DeviceScope scope(device_);
    wait_for_users();
    allocator_->deallocate(block, bytes);
  } catch (...) {  // NOLINT(bugprone-empty-catch): the device is gone, and its memory with it.
  }
}

std::string DeviceMemory::name() const { return "memory on GPU " + std::to_string(device_); }

void DeviceMemory::wait_for_users() const {
  if (captured_) {
    cudaDeviceSynchronize();
  } else if (has_stream_) {
    cudaStreamSynchronize(stream_);
  } else {
    cudaEventSynchronize(last_use_.get());
  }
}

DeviceMemory::Call::Call(DeviceMemory& memory, const base::Scratch& scratch)
    : memory_(memory), scratch_(scratch) {
  memory_.has_stream_ = true;
}

DeviceMemory::Call::~Call() {
  if (memory_.stream_ == nullptr) return;  // The default stream is never destroyed or captured.
  memory_.has_stream_ = false;
  if (scratch_.peak() == 0) return;
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  cudaStreamIsCapturing(memory_.stream_, &status);
  if (status == cudaStreamCaptureStatusNone) {
    cudaEventRecord(memory_.last_use_.get(), memory_.stream_);
  } else {
    memory_.captured_ = true;
  }
}

}  // namespace lexrow::cuda
