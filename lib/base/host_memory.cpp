#include "base/host_memory.hpp"

#include <new>

#include <sys/mman.h>

namespace lexrow::base {
namespace {

class HostAllocator final : public Allocator {
 public:
  void* allocate(std::size_t bytes) override {
    if (bytes < smallest_mapping) return ::operator new(bytes, cache_line, std::nothrow);
    void* block = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED) return nullptr;
#ifdef MADV_HUGEPAGE
    madvise(block, bytes, MADV_HUGEPAGE);  // Only a hint.
#endif
    return block;
  }

  void deallocate(void* block, std::size_t bytes) noexcept override {
    if (bytes < smallest_mapping) {
      ::operator delete(block, cache_line);
    } else {
      munmap(block, bytes);
    }
  }

  [[nodiscard]] std::string name() const override { return "host memory"; }

 private:
  static constexpr std::size_t smallest_mapping = std::size_t{1} << 20;
  static constexpr std::align_val_t cache_line{64};
};

}  // namespace

std::unique_ptr<Allocator> make_host_allocator() { return std::make_unique<HostAllocator>(); }

}  // namespace lexrow::base
