#pragma once

#include <mutex>

#include "cuda/device_memory.hpp"
#include "cuda/devices.hpp"
#include "cuda/resources.hpp"

namespace lexrow::cuda {

/// A GPU's stream and scratch, shared by the threads that feed it host data.
class Station {
 public:
  /// The device must be current.
  Station(int device, u64 memory_limit, const std::shared_ptr<DeviceAllocator>& allocator)
      : device_(device),
        scratch_(std::make_unique<DeviceMemory>(device, stream_.get(), allocator), memory_limit),
        workspace_{stream_.get(), scratch_, shared_bytes_of(device), mailbox_.get()} {}

  [[nodiscard]] int device() const { return device_; }
  [[nodiscard]] const Workspace& workspace() const { return workspace_; }

  /// Buffers are taken and kernels launched only in a turn, and a turn leaves the stream idle. So
  /// a buffer that another stream copies into is never one that a queued kernel still uses.
  template <class Work>
  void take_turn(const Work& work) {
    const std::lock_guard lock(turn_);
    try {
      work();
    } catch (...) {
      cudaStreamSynchronize(stream_.get());
      throw;
    }
    workspace_.wait();
  }

 private:
  int device_;
  Stream stream_ = make_stream();
  base::Scratch scratch_;
  Pinned mailbox_ = make_pinned(Workspace::mailbox_bytes);
  Workspace workspace_;
  std::mutex turn_;
};

}  // namespace lexrow::cuda
