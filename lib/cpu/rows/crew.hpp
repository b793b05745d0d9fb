#pragma once

#include <algorithm>
#include <atomic>

#include "cpu/workspace.hpp"

namespace lexrow::cpu::rows {

/// Calls `task(state, index)` for each index below `count`. Each thread makes its own state, which
/// takes `state_bytes` of scratch, so the memory limit may leave some threads out.
template <class MakeState, class Task>
void for_each_with_state(const Workspace& workspace, u64 count, u64 state_bytes,
                         const MakeState& make_state, const Task& task) {
  const u64 affordable = std::max<u64>(workspace.scratch.available() / state_bytes, 1);
  const u64 threads = std::min<u64>({count, affordable, workspace.pool.size()});
  std::atomic<u64> next = 0;
  workspace.pool.for_each(threads, [&](u64 /*index*/, unsigned /*thread*/) {
    auto state = make_state();
    for (u64 index = next++; index < count; index = next++) task(state, index);
  });
}

}  // namespace lexrow::cpu::rows
