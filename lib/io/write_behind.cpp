#include "io/write_behind.hpp"

#include <algorithm>

namespace lexrow::io {
namespace {

/// Room in the queue comes free in steps of this size.
constexpr u64 largest_write = 1 << 20;

}  // namespace

WriteBehind::WriteBehind(const base::File& pipe, u64 capacity)
    : pipe_(pipe),
      capacity_(capacity),
      ring_(std::make_unique_for_overwrite<char[]>(capacity)),
      writer_([this] { run(); }) {}

WriteBehind::~WriteBehind() {
  std::unique_lock lock(mutex_);
  stopping_ = true;
  lock.unlock();
  changed_.notify_all();
  writer_.join();
}

void WriteBehind::write(std::string_view bytes) {
  std::unique_lock lock(mutex_);
  while (!bytes.empty()) {
    const u64 place = queued_ % capacity_;
    const u64 size = std::min(bytes.size(), capacity_ - place);
    wait_until_at_most(capacity_ - size, lock);
    lock.unlock();
    bytes.remove_prefix(bytes.copy(&ring_[place], size));
    lock.lock();
    queued_ += size;
    changed_.notify_all();
  }
}

void WriteBehind::flush() {
  std::unique_lock lock(mutex_);
  wait_until_at_most(0, lock);
}

void WriteBehind::wait_until_at_most(u64 waiting, std::unique_lock<std::mutex>& lock) {
  changed_.wait(lock, [&] { return failure_ || queued_ - written_ <= waiting; });
  if (failure_) std::rethrow_exception(failure_);
}

void WriteBehind::run() {
  std::unique_lock lock(mutex_);
  while (!failure_) {
    changed_.wait(lock, [&] { return stopping_ || written_ < queued_; });
    if (stopping_) return;
    const u64 place = written_ % capacity_;
    const u64 size = std::min({queued_ - written_, capacity_ - place, largest_write});
    lock.unlock();
    std::exception_ptr failure;
    try {
      pipe_.write({&ring_[place], size});
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    failure_ = failure;
    written_ += size;
    changed_.notify_all();
  }
}

}  // namespace lexrow::io
