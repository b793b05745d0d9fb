// Gives kernels aligned device copies of those arrays of a job that are in host memory or
// misaligned, and passes the others through.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "cuda/workspace.hpp"
#include "jobs/job.hpp"

namespace lexrow::cuda {

using jobs::Area;

enum class Direction { in, out };

/// Copies between an area and device memory in which its rows lie back to back.
class Mover {
 public:
  virtual ~Mover() = default;
  virtual void move(Direction direction, const Area& area, u8* packed) = 0;
};

class Staging {
 public:
  explicit Staging(std::unique_ptr<jobs::Job> job) : job_(std::move(job)) {}

  /// Points the job at the buffers, and copies nothing yet.
  void take_buffers(const Workspace& workspace);

  void copy_in(Mover& mover) const;
  [[nodiscard]] const jobs::Job& job() const { return *job_; }
  void copy_out(Mover& mover) const;

 private:
  struct Copy {
    jobs::Operand operand;
    Area original;
    Buffer<u8> buffer;
  };

  std::unique_ptr<jobs::Job> job_;
  std::vector<Copy> copies_;
};

}  // namespace lexrow::cuda
