#pragma once

#include <algorithm>
#include <functional>
#include <memory>

#include "core/basics.hpp"

namespace lexrow::core {

/// The cores that this process may use, by its affinity mask and its container's CPU quota.
unsigned usable_cores();

/// Runs loops on a fixed number of threads, the caller's among them. Workers start with the first
/// loop that needs them, and start afresh in the child of a fork. Loops do not nest.
class ThreadPool {
 public:
  /// `thread` is below `size()`, and no two running tasks share it.
  using Task = std::function<void(u64 index, unsigned thread)>;

  /// 0 means `usable_cores()`.
  explicit ThreadPool(unsigned threads);
  ~ThreadPool();

  [[nodiscard]] unsigned size() const { return size_; }

  /// Hands out the indices below `count` in rising order, and returns when all are done. After a
  /// task throws no more start, and the first exception is rethrown.
  void for_each(u64 count, const Task& task);

  /// Calls `function(begin, end, thread)` for each run of `grain` indices below `count`.
  template <class Function>
  void for_ranges(u64 count, u64 grain, const Function& function) {
    for_each(divide_up(count, grain), [&](u64 index, unsigned thread) {
      function(index * grain, std::min(count, (index + 1) * grain), thread);
    });
  }

 private:
  class Workers;

  void abandon_after_fork();

  unsigned size_;
  std::unique_ptr<Workers> workers_;
};

}  // namespace lexrow::core
