#pragma once

#include <condition_variable>
#include <mutex>
#include <vector>

#include "base/basics.hpp"

namespace lexrow::base {

/// Lets numbered tasks through one at a time, in order. At most `threads` tasks are under way.
class Turnstile {
 public:
  explicit Turnstile(unsigned threads) : wake_(threads) {}

  /// Returns false if the turn will never come.
  bool wait_for_turn(u64 index) {
    std::unique_lock lock(mutex_);
    wake_[index % wake_.size()].wait(lock, [&] { return turn_ == index || broken_; });
    return !broken_;
  }

  void end_turn() {
    const std::lock_guard lock(mutex_);
    wake_[++turn_ % wake_.size()].notify_all();
  }

  void break_off() {
    const std::lock_guard lock(mutex_);
    broken_ = true;
    for (std::condition_variable& wake : wake_) wake.notify_all();
  }

 private:
  std::mutex mutex_;
  std::vector<std::condition_variable> wake_;
  u64 turn_ = 0;
  bool broken_ = false;
};

}  // namespace lexrow::base
