// The CUDA back end as the rest of the library sees it: plain C++, present in every build.
#pragma once

#include <memory>
#include <vector>

#include <lexrow/context.hpp>
#include <lexrow/system.hpp>

#include "jobs/engine.hpp"
#include "kmers/table_builder.hpp"

namespace lexrow::cuda {

/// Throws `unavailable`, with the reason, if there is no driver or no GPU.
std::vector<Gpu> list_gpus();

/// The calling thread's current GPU. Throws like `list_gpus`.
int current_device();

/// The GPU that holds `data`. Throws if no GPU can read it.
int device_of(const void* data);

/// Whether this process has started CUDA, through lexrow or not. Asking does not start it.
bool is_running();

/// Whether the link can reach host memory without a copy. It starts CUDA.
bool is_pinned(const void* data);

void wait_for(int device, CUstream_st* stream);

/// An engine for jobs in that GPU's memory.
std::unique_ptr<jobs::Engine> make_device_engine(int device, const ContextOptions& options);

/// What one engine for jobs in host memory may use.
struct HostShare {
  int device = 0;
  unsigned sharers = 1;  ///< The engines that split the device's free memory.
  unsigned threads = 1;
  u64 memory_limit = 0;
  std::shared_ptr<DeviceAllocator> allocator{};
};

std::unique_ptr<jobs::Engine> make_host_engine(const HostShare& share);

/// On an engine that `make_host_engine` made, which has to outlive the builder.
std::unique_ptr<kmers::KmerTableBuilder> start_kmer_table(jobs::Engine& host_engine,
                                                          const kmers::KmerJob& job);

}  // namespace lexrow::cuda
