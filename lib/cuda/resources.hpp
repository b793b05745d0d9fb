// Owners of CUDA's streams, events and pinned host memory.
#pragma once

#include <memory>

#include "cuda/workspace.hpp"

namespace lexrow::cuda {

template <auto Free>
struct Freer {
  void operator()(auto* resource) const { Free(resource); }
};

using Stream = std::unique_ptr<CUstream_st, Freer<cudaStreamDestroy>>;
using Event = std::unique_ptr<CUevent_st, Freer<cudaEventDestroy>>;
using Pinned = std::unique_ptr<u8, Freer<cudaFreeHost>>;

/// It does not synchronise with the default stream.
inline Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return Stream(stream);
}

inline Event make_event(unsigned flags = cudaEventDisableTiming) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags));
  return Event(event);
}

inline Pinned make_pinned(u64 bytes) {
  void* block = nullptr;
  check(cudaMallocHost(&block, bytes));
  return Pinned(static_cast<u8*>(block));
}

}  // namespace lexrow::cuda
