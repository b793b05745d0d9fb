#pragma once

#include <array>

#include "cuda/resources.hpp"

namespace lexrow::cuda {

/// Two pinned buffers and a stream: the host works on one buffer while the other crosses the link.
class Ring {
 public:
  explicit Ring(u64 buffer_size) : size_(buffer_size) {}
  Ring(const Ring&) = delete;
  Ring& operator=(const Ring&) = delete;
  ~Ring() { cudaStreamSynchronize(stream()); }

  [[nodiscard]] u64 buffer_size() const { return size_; }
  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }

  /// Buffer `turn` modulo 2, once its last copy has ended. Pinning is slow, so it waits till now.
  u8* acquire(u64 turn) {
    if (!memory_) memory_ = make_pinned(2 * size_);
    check(cudaEventSynchronize(copied_[turn % 2].get()));
    return memory_.get() + turn % 2 * size_;
  }

  /// Starts a copy to or from the buffer of `turn`.
  void copy(u64 turn, void* to, const void* from, u64 bytes) {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()));
    check(cudaEventRecord(copied_[turn % 2].get(), stream()));
  }

  void wait() const { check(cudaStreamSynchronize(stream())); }

 private:
  u64 size_;
  Stream stream_ = make_stream();
  std::array<Event, 2> copied_{make_event(), make_event()};
  Pinned memory_;
};

}  // namespace lexrow::cuda
