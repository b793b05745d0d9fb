#pragma once

#include <type_traits>

#include "base/thread_pool.hpp"
#include "keys/bytes.hpp"

namespace lexrow::runs {

/// Pages that grow without a copy, and go back to the system as soon as they are let go.
class Pages {
 public:
  Pages() = default;
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages();

  [[nodiscard]] void* data() const { return data_; }
  [[nodiscard]] u64 size() const { return size_; }

  /// Keeps the contents, but may move them.
  void resize(u64 bytes);

  /// Touches each huge page that starts within a range of unused bytes. Threads that first write to
  /// one page at the same time would each have to clear a copy of it.
  void populate(u64 begin, u64 end, base::ThreadPool& pool);

 private:
  void* data_ = nullptr;
  u64 size_ = 0;
  u64 populated_ = 0;
};

/// An array on `Pages`, uninitialised, with `readable_slack` bytes after its end.
template <class T>
class Region {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  [[nodiscard]] T* data() const { return static_cast<T*>(pages_.data()); }
  [[nodiscard]] u64 size() const { return size_; }
  T& operator[](u64 i) const { return data()[i]; }

  void resize(u64 size) {
    size_ = size;
    if (bytes() > pages_.size()) pages_.resize(bytes() + bytes() / 4);
  }

  /// Prepares the uninitialised entries from `begin` on for many threads to write.
  void populate(u64 begin, base::ThreadPool& pool) {
    pages_.populate(begin * sizeof(T), size_ * sizeof(T), pool);
  }

  /// Frees the pages beyond the end, if they are more than `slack` bytes.
  void trim(u64 slack = 0) {
    if (bytes() + slack < pages_.size()) pages_.resize(bytes());
  }

 private:
  [[nodiscard]] u64 bytes() const { return size_ * sizeof(T) + keys::readable_slack; }

  Pages pages_;
  u64 size_ = 0;
};

}  // namespace lexrow::runs
