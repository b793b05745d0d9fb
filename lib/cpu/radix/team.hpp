#pragma once

#include <algorithm>
#include <atomic>

#include "core/scratch.hpp"
#include "cpu/workspace.hpp"

namespace lexrow::cpu {

/// As many of the pool's threads as a job can keep busy. Buffers are per member, so a small job
/// takes little memory however large the pool is.
class Team {
 public:
  Team(const Workspace& workspace, u64 wanted)
      : workspace_(workspace), size_(std::clamp<u64>(wanted, 1, workspace.pool.size())) {}

  [[nodiscard]] unsigned size() const { return size_; }
  [[nodiscard]] core::Scratch& scratch() const { return workspace_.scratch; }

  /// Calls `task(index, member)` for each index below `count`. None starts after one throws.
  template <class Task>
  void for_each(u64 count, const Task& task) const {
    std::atomic<u64> next = 0;
    workspace_.pool.for_each(std::min<u64>(size_, count), [&](u64 member, unsigned /*thread*/) {
      try {
        for (u64 index = next++; index < count; index = next++) task(index, member);
      } catch (...) {
        next = count;
        throw;
      }
    });
  }

  /// Calls `task(begin, end)` for each run of `grain` indices below `count`.
  template <class Task>
  void for_ranges(u64 count, u64 grain, const Task& task) const {
    for_each(divide_up(count, grain), [&](u64 index, unsigned /*member*/) {
      task(index * grain, std::min(count, (index + 1) * grain));
    });
  }

 private:
  const Workspace& workspace_;
  unsigned size_;
};

/// A buffer of `size` elements for each member of a team, on cache lines of its own.
template <class T>
class TeamBuffers {
 public:
  TeamBuffers(const Team& team, u64 size)
      : stride_(round_up(size, 64)), all_(team.scratch().take<T>(stride_ * team.size())) {}

  T* operator[](unsigned member) const { return all_.data() + member * stride_; }

 private:
  u64 stride_;
  core::Buffer<T> all_;
};

}  // namespace lexrow::cpu
