#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace lexrow::base {

/// A kind of memory. Blocks are aligned to at least 64 bytes.
class Allocator {
 public:
  virtual ~Allocator() = default;
  /// Returns null when the memory has run out.
  virtual void* allocate(std::size_t bytes) = 0;
  virtual void deallocate(void* block, std::size_t bytes) noexcept = 0;
  [[nodiscard]] virtual std::string name() const = 0;
};

template <class T>
class Buffer;

/// Lends out buffers and keeps them when they come back, so that a repeated call needs no new one.
/// It holds at most the limit, and at most twice what was ever lent at once. Thread-safe.
class Scratch {
 public:
  /// A `limit` of 0 means none.
  Scratch(std::unique_ptr<Allocator> allocator, std::size_t limit);
  ~Scratch();

  /// The buffer is uninitialised, and must not outlive the scratch.
  template <class T>
  Buffer<T> take(std::size_t count) {
    static_assert(std::is_trivially_copyable_v<T>);
    return Buffer<T>(this, lend(count, sizeof(T)), count);
  }

  /// The bytes that the limit still allows.
  [[nodiscard]] std::size_t available() const;

  /// The bytes that it holds but has not lent.
  [[nodiscard]] std::size_t idle() const;

  /// The most bytes lent at once since `reset_peak`.
  [[nodiscard]] std::size_t peak() const;
  void reset_peak();

  /// Frees every block that is not lent.
  void release();

 private:
  template <class T>
  friend class Buffer;

  struct Block {
    void* data = nullptr;
    std::size_t capacity = 0;
    std::size_t used = 0;
  };

  Block lend(std::size_t count, std::size_t size);
  void give_back(Block block) noexcept;
  Block reuse(std::size_t bytes);
  Block allocate(std::size_t bytes);
  void evict_down_to(std::size_t bytes);

  std::unique_ptr<Allocator> allocator_;
  std::size_t limit_;
  mutable std::mutex mutex_;
  std::vector<Block> idle_;  // Longest idle first.
  std::size_t blocks_ = 0;   // Idle or lent.
  std::size_t held_ = 0;
  std::size_t lent_ = 0;
  std::size_t peak_ = 0;
  std::size_t lifetime_peak_ = 0;
};

/// Owns a loan from a `Scratch`.
template <class T>
class Buffer {
 public:
  Buffer() = default;

  [[nodiscard]] T* data() const { return data_.get(); }
  [[nodiscard]] std::size_t size() const { return data_ ? size_ : 0; }
  [[nodiscard]] std::span<T> span() const { return {data(), size()}; }
  T& operator[](std::size_t i) const { return data()[i]; }

 private:
  friend class Scratch;

  struct GiveBack {
    Scratch* scratch;
    Scratch::Block block;
    void operator()(T* /*data*/) const noexcept { scratch->give_back(block); }
  };

  Buffer(Scratch* scratch, Scratch::Block block, std::size_t size)
      : data_(static_cast<T*>(block.data), GiveBack{scratch, block}), size_(size) {}

  std::unique_ptr<T, GiveBack> data_;
  std::size_t size_ = 0;
};

}  // namespace lexrow::base
