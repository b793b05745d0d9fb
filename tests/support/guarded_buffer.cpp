#include "support/guarded_buffer.hpp"

#include <algorithm>
#include <cstring>
#include <new>

#include <gtest/gtest.h>

#ifdef LEXROW_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

namespace lexrow::test {
namespace {

constexpr std::size_t guard_size = 256;
constexpr std::align_val_t alignment{256};

std::vector<std::byte> guard() { return std::vector<std::byte>(guard_size, std::byte{0xA7}); }

std::shared_ptr<std::byte> allocate([[maybe_unused]] Memory memory, std::size_t size) {
#ifdef LEXROW_WITH_CUDA
  if (memory == Memory::device) {
    void* block = nullptr;
    if (cudaMalloc(&block, size) != cudaSuccess) throw std::bad_alloc();
    return {static_cast<std::byte*>(block), cudaFree};
  }
#endif
  return {static_cast<std::byte*>(::operator new(size, alignment)),
          [](void* block) { ::operator delete(block, alignment); }};
}

void copy([[maybe_unused]] Memory memory, void* to, const void* from, std::size_t size) {
  if (size == 0) return;
#ifdef LEXROW_WITH_CUDA
  if (memory == Memory::device) {
    EXPECT_EQ(cudaMemcpy(to, from, size, cudaMemcpyDefault), cudaSuccess);
    return;
  }
#endif
  std::memcpy(to, from, size);
}

}  // namespace

GuardedBytes::GuardedBytes(Memory memory, const void* content, std::size_t size, std::size_t shift)
    : memory_(memory),
      size_(size),
      front_(guard_size + shift),
      block_(allocate(memory, front_ + size + guard_size)) {
  copy(memory_, block_.get() + shift, guard().data(), guard_size);
  copy_from(content);
  copy(memory_, block_.get() + front_ + size_, guard().data(), guard_size);
}

GuardedBytes::~GuardedBytes() {
  std::vector<std::byte> zone(guard_size);
  copy(memory_, zone.data(), block_.get() + front_ - guard_size, guard_size);
  EXPECT_TRUE(zone == guard()) << "a write landed in front of a buffer";
  copy(memory_, zone.data(), block_.get() + front_ + size_, guard_size);
  EXPECT_TRUE(zone == guard()) << "a write landed behind a buffer";
}

void* GuardedBytes::data() const { return block_.get() + front_; }

void GuardedBytes::copy_to(void* host) const { copy(memory_, host, data(), size_); }

void GuardedBytes::copy_from(const void* host) { copy(memory_, data(), host, size_); }

}  // namespace lexrow::test
