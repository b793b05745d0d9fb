#pragma once

#include <memory>
#include <utility>

#include "jobs/operation.hpp"

namespace lexrow::jobs {

/// A job of any operation, as the executor sees it.
class Job {
 public:
  virtual ~Job() = default;

  [[nodiscard]] virtual Memory memory() const = 0;
  [[nodiscard]] virtual Split split() const = 0;
  /// The arrays that are not null.
  [[nodiscard]] virtual const Operands& operands() = 0;
  [[nodiscard]] virtual Cost cost(InstructionSet set) const = 0;

  /// A job that does not split by rows counts as one row.
  [[nodiscard]] virtual u64 rows() const = 0;
  [[nodiscard]] virtual std::unique_ptr<Job> slice(u64 first, u64 count) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Job> copy() const = 0;

  virtual void run(const cpu::HostWorkspace& workspace) const = 0;
  /// Every array is in device memory, and aligned.
  virtual void run(const cuda::Workspace& workspace) const = 0;

  /// The job's own struct, or null if it is of another operation.
  template <class Operation>
  [[nodiscard]] const Operation* as() const;
};

/// `Operation` is a struct as operation.hpp describes it.
template <class Operation>
class JobOf final : public Job {
 public:
  explicit JobOf(Operation operation) : operation_(std::move(operation)) {}
  JobOf(const JobOf&) = delete;
  JobOf& operator=(const JobOf&) = delete;

  [[nodiscard]] const Operation& operation() const { return operation_; }

  [[nodiscard]] Memory memory() const override { return operation_.memory; }
  [[nodiscard]] Split split() const override { return Operation::split; }
  [[nodiscard]] Cost cost(InstructionSet set) const override { return operation_.cost(set); }

  [[nodiscard]] const Operands& operands() override {
    if (operands_.empty()) {
      operands_ = operation_.operands();
      std::erase_if(operands_, [](const Operand& operand) { return operand.is_null(); });
    }
    return operands_;
  }

  [[nodiscard]] u64 rows() const override {
    if constexpr (Operation::split == Split::by_rows) return operation_.rows;
    return 1;
  }

  [[nodiscard]] std::unique_ptr<Job> slice([[maybe_unused]] u64 first,
                                           [[maybe_unused]] u64 count) const override {
    if constexpr (Operation::split == Split::by_rows) {
      return std::make_unique<JobOf>(operation_.slice(first, count));
    }
    return copy();
  }

  [[nodiscard]] std::unique_ptr<Job> copy() const override {
    return std::make_unique<JobOf>(operation_);
  }

  void run(const cpu::HostWorkspace& workspace) const override { operation_.run(workspace); }

  void run([[maybe_unused]] const cuda::Workspace& workspace) const override {
#ifdef LEXROW_WITH_CUDA  // Without CUDA nothing can make such a workspace.
    operation_.run(workspace);
#endif
  }

 private:
  Operation operation_;
  Operands operands_;  // They point into `operation_`.
};

template <class Operation>
const Operation* Job::as() const {
  const auto* job = dynamic_cast<const JobOf<Operation>*>(this);
  return job == nullptr ? nullptr : &job->operation();
}

}  // namespace lexrow::jobs
