#pragma once

#include <memory>
#include <string>

#include <lexrow/context.hpp>

#include "base/scratch.hpp"
#include "cuda/resources.hpp"

namespace lexrow::cuda {

/// Where a GPU's scratch comes from: the program's allocator, or else CUDA's. Freeing a
/// block waits for lexrow's work on one stream, and for nothing else on the device.
class DeviceMemory final : public base::Allocator {
 public:
  /// Kernels on `stream` use the blocks. `allocator` may be null.
  explicit DeviceMemory(int device, cudaStream_t stream = nullptr,
                        std::shared_ptr<DeviceAllocator> allocator = {});

  void* allocate(std::size_t bytes) override;
  void deallocate(void* block, std::size_t bytes) noexcept override;
  [[nodiscard]] std::string name() const override;

  /// Spans a call on a stream that is the program's, and that it may destroy afterwards. An event
  /// then stands in for the stream.
  class Call {
   public:
    Call(DeviceMemory& memory, const base::Scratch& scratch);
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call();

   private:
    DeviceMemory& memory_;
    const base::Scratch& scratch_;
  };

 private:
  void wait_for_users() const;

  int device_;
  cudaStream_t stream_;
  std::shared_ptr<DeviceAllocator> allocator_;
  Event last_use_;
  bool has_stream_ = true;
  bool captured_ = false;  // A graph holds blocks, and may run on any stream.
};

}  // namespace lexrow::cuda
