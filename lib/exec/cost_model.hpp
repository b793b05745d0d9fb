// Estimates whether a GPU would finish a job in host memory sooner than the CPU.
#pragma once

#include <lexrow/context.hpp>
#include <lexrow/kmers.hpp>

#include "jobs/job.hpp"

namespace lexrow::exec {

/// Loading the driver, creating a context and pinning the first buffers.
constexpr double cuda_start_seconds = 0.3;

/// What the choice of an engine needs to know about a call.
struct Work {
  Memory memory = Memory::host;
  const void* data = nullptr;  ///< Any array of the call, to find its GPU by.
  /// The time that a running GPU would save on host data, transfers counted. May be negative.
  double gpu_gain_seconds = 0;
  u64 gpu_bytes = 0;  ///< The device memory that the gain depends on.
};

Work describe(const KmerOptions& job, unsigned threads);
Work describe(jobs::Job& job, const ContextOptions& options, unsigned threads);

}  // namespace lexrow::exec
