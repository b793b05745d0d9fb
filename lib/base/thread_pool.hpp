#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <utility>

#include "base/basics.hpp"

namespace lexrow::base {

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

  /// The same on at most `workers` threads. The task's second argument is below `workers`, and no
  /// two running tasks share it. Worker w starts with index w.
  void for_each_among(u64 workers, u64 count, const Task& task);

  /// Calls `function(begin, end, thread)` for each run of `grain` indices below `count`.
  template <class Function>
  void for_ranges(u64 count, u64 grain, const Function& function) {
    for_each(divide_up(count, grain), [&](u64 index, unsigned thread) {
      function(index * grain, std::min(count, (index + 1) * grain), thread);
    });
  }

  /// The thread that runs a loop calls `check` after each of its tasks. By throwing, it cancels the
  /// loop as a task would.
  void check_between_tasks(std::function<void()> check) { check_ = std::move(check); }

  /// Holds the checks back while it lives, for a loop that would lose data if it stopped halfway.
  class Uncancellable {
   public:
    explicit Uncancellable(ThreadPool& pool) : pool_(pool) { ++pool_.holds_; }
    Uncancellable(const Uncancellable&) = delete;
    Uncancellable& operator=(const Uncancellable&) = delete;
    ~Uncancellable() { --pool_.holds_; }

   private:
    ThreadPool& pool_;
  };

 private:
  class Workers;

  void run(u64 count, const Task& task);
  void check(unsigned thread) const;
  void abandon_after_fork();

  unsigned size_;
  std::function<void()> check_;
  unsigned holds_ = 0;
  std::unique_ptr<Workers> workers_;
};

}  // namespace lexrow::base
