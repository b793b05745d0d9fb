#pragma once

#include <cstring>
#include <memory>
#include <optional>

#include <cuda_runtime_api.h>

#include "base/basics.hpp"
#include "base/scratch.hpp"

namespace lexrow::cuda {

using base::Buffer;

constexpr u32 warp_size = 32;

/// Throws unless `status` is success.
void check(cudaError_t status);

/// Whether this process has started the device; nothing if CUDA is not loaded or has no such
/// device.
std::optional<bool> has_context(int device);

/// Makes a device current, and the caller's again afterwards.
class DeviceScope {
 public:
  explicit DeviceScope(int device);
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

 private:
  int device_;
  int previous_ = 0;
};

/// So that no input can be built against a sample.
u64 unpredictable_seed();

/// What every GPU algorithm works with. All its work is on one stream, so a buffer may go back to
/// the scratch while kernels that use it are still queued.
struct Workspace {
  static constexpr u64 mailbox_bytes = 32 << 10;

  cudaStream_t stream;
  base::Scratch& scratch;
  u32 shared_bytes;                 ///< The most shared memory that a block can have.
  u8* mailbox;                      ///< Pinned host memory that kernels can write.
  u64 seed = unpredictable_seed();  ///< Of the MSD sort's samples. No result depends on it.
  u32* trace = nullptr;  ///< If set, the MSD sort notes its `sort::Path`s there, for tests.

  template <class T>
  [[nodiscard]] Buffer<T> take(u64 count) const {
    return scratch.take<T>(count);
  }

  template <class T>
  [[nodiscard]] Buffer<T> take_zeroed(u64 count) const {
    Buffer<T> buffer = take<T>(count);
    check(cudaMemsetAsync(buffer.data(), 0, count * sizeof(T), stream));
    return buffer;
  }

  /// Between any two memories.
  void copy(void* to, const void* from, u64 bytes) const {
    if (bytes > 0) check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
  }

  void wait() const { check(cudaStreamSynchronize(stream)); }

  /// Waits for the stream, and returns a value from the device.
  template <class T>
  [[nodiscard]] T fetch(const T* value) const {
    static_assert(sizeof(T) <= mailbox_bytes);
    T result;
    // A copy to pinned memory arrives sooner.
    copy(mailbox != nullptr ? static_cast<void*>(mailbox) : &result, value, sizeof(T));
    wait();
    if (mailbox != nullptr) std::memcpy(&result, mailbox, sizeof(T));
    return result;
  }
};

}  // namespace lexrow::cuda
