// Replaces `operator new` for the whole program, so that the standard library's own calls fail too.
// AddressSanitizer still sees the blocks, through `malloc`.
#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <new>

#include "faults/injection.hpp"

namespace {

constexpr std::align_val_t usual_alignment{alignof(std::max_align_t)};

void* allocate(std::size_t size, std::align_val_t alignment) {
  if (lexrow::test::strikes(lexrow::test::Fault::host_allocation)) return nullptr;
  void* block = nullptr;
  const auto bytes = static_cast<std::size_t>(std::max(alignment, usual_alignment));
  return posix_memalign(&block, bytes, size) == 0 ? block : nullptr;
}

void* or_throw(void* block) { return block != nullptr ? block : throw std::bad_alloc(); }

}  // namespace

void* operator new(std::size_t size) { return or_throw(allocate(size, usual_alignment)); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return or_throw(allocate(size, alignment));
}
void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  return allocate(size, usual_alignment);
}
void* operator new(std::size_t size, std::align_val_t alignment, const std::nothrow_t&) noexcept {
  return allocate(size, alignment);
}

void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t) noexcept { std::free(block); }
void operator delete(void* block, std::align_val_t) noexcept { std::free(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept { std::free(block); }
