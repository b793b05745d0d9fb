#pragma once

#include <algorithm>
#include <atomic>

#include "cpu/workspace.hpp"

namespace lexrow::cpu::rows {

/// Calls `task(sorter, index)` for each index below `count`. Each thread makes its own sorter,
/// which takes `sorter_bytes` of scratch, so the memory limit may leave some threads out.
template <class MakeSorter, class Task>
void for_each_with_sorter(const Workspace& workspace, u64 count, u64 sorter_bytes,
                          const MakeSorter& make_sorter, const Task& task) {
  const u64 affordable = std::max<u64>(workspace.scratch.available() / sorter_bytes, 1);
  std::atomic<u64> next = 0;
  workspace.pool.for_each(std::min<u64>({count, affordable, workspace.pool.size()}),
                          [&](u64 /*index*/, unsigned /*thread*/) {
                            auto sorter = make_sorter();
                            for (u64 index = next++; index < count; index = next++)
                              task(sorter, index);
                          });
}

}  // namespace lexrow::cpu::rows
