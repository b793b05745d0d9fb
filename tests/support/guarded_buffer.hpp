#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <lexrow/array.hpp>

namespace lexrow::test {

/// Bytes in host or device memory, `shift` bytes past an aligned address. A write just outside them
/// fails the test when the buffer goes.
class GuardedBytes {
 public:
  GuardedBytes(Memory memory, const void* content, std::size_t size, std::size_t shift);
  ~GuardedBytes();

  [[nodiscard]] void* data() const;
  void copy_to(void* host) const;
  void copy_from(const void* host);

 private:
  Memory memory_;
  std::size_t size_;
  std::size_t front_;
  std::shared_ptr<std::byte> block_;
};

template <class T>
class GuardedBuffer {
 public:
  GuardedBuffer(Memory memory, const std::vector<T>& content, std::size_t shift = 0)
      : bytes_(memory, content.data(), content.size() * sizeof(T), shift), size_(content.size()) {}

  /// For outputs: filled with a value that no test expects.
  GuardedBuffer(Memory memory, std::size_t size, std::size_t shift = 0)
      : GuardedBuffer(memory, std::vector<T>(size, static_cast<T>(0x5B5B5B5B5B5B5B5B)), shift) {}

  [[nodiscard]] T* data() const { return static_cast<T*>(bytes_.data()); }
  [[nodiscard]] std::size_t size() const { return size_; }

  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> content(size_);
    bytes_.copy_to(content.data());
    return content;
  }

 private:
  GuardedBytes bytes_;
  std::size_t size_;
};

}  // namespace lexrow::test
