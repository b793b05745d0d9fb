#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "base/scratch.hpp"
#include "cpu/workspace.hpp"

namespace lexrow::cpu {

/// As many of the pool's threads as a job can keep busy. Buffers are per member, so a small job
/// takes little memory however large the pool is.
class Team {
 public:
  Team(const HostWorkspace& workspace, u64 wanted)
      : workspace_(workspace), size_(std::clamp<u64>(wanted, 1, workspace.pool.size())) {}

  [[nodiscard]] unsigned size() const { return size_; }
  [[nodiscard]] base::Scratch& scratch() const { return workspace_.scratch; }

  /// Calls `task(index, member)` for each index below `count`. None starts after one throws.
  void for_each(u64 count, const base::ThreadPool::Task& task) const {
    workspace_.pool.for_each_among(size_, count, task);
  }

  /// Calls `task(begin, end)` for each run of `grain` indices below `count`.
  template <class Task>
  void for_ranges(u64 count, u64 grain, const Task& task) const {
    for_each(divide_up(count, grain), [&](u64 index, unsigned /*member*/) {
      task(index * grain, std::min(count, (index + 1) * grain));
    });
  }

 private:
  const HostWorkspace& workspace_;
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
  base::Buffer<T> all_;
};

/// Calls `task(state, index)` for each index below `count`. Each member makes its own state, which
/// takes `state_bytes` of scratch, so the memory limit may make the team smaller.
template <class MakeState, class Task>
void for_each_with_state(const HostWorkspace& workspace, u64 count, u64 state_bytes,
                         const MakeState& make_state, const Task& task) {
  using State = decltype(make_state());
  const Team team(workspace, std::min<u64>(count, workspace.scratch.available() / state_bytes));
  std::vector<std::unique_ptr<State>> states(team.size());
  team.for_each(count, [&](u64 index, unsigned member) {
    if (!states[member]) states[member].reset(new State(make_state()));  // It need not be movable.
    task(*states[member], index);
  });
}

}  // namespace lexrow::cpu
