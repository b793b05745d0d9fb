#include "base/thread_pool.hpp"

#include <atomic>
#include <exception>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

#include <unistd.h>

#include "base/machine.hpp"

namespace lexrow::base {

class ThreadPool::Workers {
 public:
  explicit Workers(unsigned count) {
    threads_.reserve(count);
    try {
      for (unsigned thread = 1; thread <= count; ++thread) {
        threads_.emplace_back([this, thread] { serve(thread); });
      }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
      // Without a thread or the memory to start one, those that did start do the work.
    }
  }

  ~Workers() {
    task_ = nullptr;
    wake();
  }

  [[nodiscard]] bool in_this_process() const { return process_ == getpid(); }

  void run(u64 count, const Task& task) {
    task_ = &task;
    count_ = count;
    next_ = 0;
    busy_ = threads_.size();
    wake();
    work(0);
    for (u32 busy = busy_; busy != 0; busy = busy_) busy_.wait(busy);
    if (failed_.exchange(false)) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  void wake() {
    ++loop_;
    loop_.notify_all();
  }

  void serve(unsigned thread) {
    for (u32 loop = 0;; ++loop) {
      loop_.wait(loop);
      if (task_ == nullptr) return;
      work(thread);
      if (--busy_ == 0) busy_.notify_all();
    }
  }

  void work(unsigned thread) {
    try {
      for (u64 index = next_++; index < count_ && !failed_; index = next_++) {
        (*task_)(index, thread);
      }
    } catch (...) {
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
  }

  const pid_t process_ = getpid();
  const Task* task_ = nullptr;  // Null tells the workers to leave.
  u64 count_ = 0;
  std::atomic<u64> next_ = 0;
  std::atomic<u32> loop_ = 0;
  std::atomic<u32> busy_ = 0;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
  std::vector<std::jthread> threads_;  // Last, so that they are joined first.
};

ThreadPool::ThreadPool(unsigned threads) : size_(threads == 0 ? usable_cores() : threads) {}

ThreadPool::~ThreadPool() { abandon_after_fork(); }

void ThreadPool::for_each(u64 count, const Task& task) {
  if (!check_) return run(count, task);
  run(count, [&](u64 index, unsigned thread) {
    task(index, thread);
    check(thread);
  });
}

void ThreadPool::check(unsigned thread) const {
  if (thread == 0 && check_ && holds_ == 0) check_();
}

void ThreadPool::run(u64 count, const Task& task) {
  if (count <= 1 || size_ == 1) {
    for (u64 index = 0; index < count; ++index) task(index, 0);
    return;
  }
  abandon_after_fork();
  if (!workers_) workers_ = std::make_unique<Workers>(size_ - 1);
  workers_->run(count, task);
}

void ThreadPool::for_each_among(u64 workers, u64 count, const Task& task) {
  workers = std::min({workers, count, u64{size_}});
  std::atomic<u64> next = workers;
  run(workers, [&](u64 worker, unsigned thread) {
    try {
      for (u64 index = worker; index < count; index = next++) {
        task(index, worker);
        check(thread);
      }
    } catch (...) {
      next = count;
      throw;
    }
  });
}

// The parent's threads do not exist in a child, so joining them would hang.
void ThreadPool::abandon_after_fork() {
  if (workers_ && !workers_->in_this_process()) std::ignore = workers_.release();
}

}  // namespace lexrow::base
