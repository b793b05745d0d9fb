#pragma once

#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <string_view>
#include <thread>

#include "base/file.hpp"

namespace lexrow::io {

/// Writes to a pipe from a thread of its own, so that a job goes on while the reader is behind.
class WriteBehind {
 public:
  WriteBehind(const base::File& pipe, u64 capacity);
  /// Lets the current write end, and drops the rest.
  ~WriteBehind();

  /// Waits only while the queue is full. It throws what an earlier write has met.
  void write(std::string_view bytes);

  /// Waits until the pipe has everything.
  void flush();

 private:
  void run();
  void wait_until_at_most(u64 waiting, std::unique_lock<std::mutex>& lock);

  const base::File& pipe_;
  const u64 capacity_;
  std::unique_ptr<char[]> ring_;
  std::mutex mutex_;
  std::condition_variable changed_;
  u64 queued_ = 0;  // These two count from the start.
  u64 written_ = 0;
  bool stopping_ = false;
  std::exception_ptr failure_;
  std::thread writer_;  // Last, so that it starts last.
};

}  // namespace lexrow::io
