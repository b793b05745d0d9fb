#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <string_view>

#include "base/basics.hpp"

namespace lexrow::base {

/// Bytes that grow at the end, without the zeroing that a string or a vector would do.
class TextBuffer {
 public:
  /// Returns the end of the text, with at least `bytes` writable from there. `commit` then says how
  /// far the text has grown.
  char* room(u64 bytes) {
    if (capacity_ - size_ < bytes) grow(size_ + bytes);
    return data_.get() + size_;
  }
  void commit(const char* end) { size_ = end - data_.get(); }

  void append(std::string_view bytes) {
    commit(std::copy(bytes.begin(), bytes.end(), room(bytes.size())));
  }
  void append(char byte) {
    *room(1) = byte;
    ++size_;
  }

  void clear() { size_ = 0; }

  [[nodiscard]] char* data() const { return data_.get(); }
  [[nodiscard]] u64 size() const { return size_; }
  [[nodiscard]] std::string_view view() const { return {data_.get(), size_}; }

 private:
  [[gnu::noinline]] void grow(u64 least) {
    const u64 capacity = std::max(least, 2 * capacity_);
    auto larger = std::make_unique_for_overwrite<char[]>(capacity);
    std::copy_n(data_.get(), size_, larger.get());
    data_ = std::move(larger);
    capacity_ = capacity;
  }

  std::unique_ptr<char[]> data_;
  u64 size_ = 0;
  u64 capacity_ = 0;
};

}  // namespace lexrow::base
