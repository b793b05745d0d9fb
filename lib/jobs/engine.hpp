#pragma once

#include <algorithm>

#include "base/scratch.hpp"
#include "jobs/job.hpp"

namespace lexrow::jobs {

/// A place where jobs run. It brings a job's arrays within reach of its kernels, and knows no
/// operation by name. Every engine gives the same bytes for the same job.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// Leaves `job` as it was.
  virtual void run(Job& job) = 0;

  virtual base::Scratch& scratch() = 0;

  /// How much of `wanted` bytes a job could take now.
  virtual u64 room(u64 wanted) { return std::min<u64>(wanted, scratch().available()); }

  /// Frees the memory that it keeps for later jobs.
  virtual void release() { scratch().release(); }
};

}  // namespace lexrow::jobs
