#include "runs/region.hpp"

#include <algorithm>
#include <new>

#include <sys/mman.h>

namespace lexrow::runs {
namespace {

constexpr u64 small_page = u64{1} << 12;
constexpr u64 huge_page = u64{1} << 21;

}  // namespace

Pages::~Pages() {
  if (data_ != nullptr) munmap(data_, size_);
}

void Pages::resize(u64 bytes) {
  // Linux aligns a mapping for huge pages only if its size is a multiple of theirs.
  const u64 size = round_up(bytes, bytes < 2 * huge_page ? small_page : huge_page);
  if (size == size_) return;
  void* data = data_ == nullptr
                   ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                   : mremap(data_, size_, size, MREMAP_MAYMOVE);
  if (data == MAP_FAILED) throw std::bad_alloc();
  if (size >= huge_page) madvise(data, size, MADV_HUGEPAGE);  // Only a hint.
  data_ = data;
  size_ = size;
  populated_ = std::min(populated_, size);
}

void Pages::populate(u64 begin, u64 end, base::ThreadPool& pool) {
  if (end <= populated_) return;
  // A large region goes ahead by whole rounds of the threads, so that none of them is idle.
  const u64 round = 2 * huge_page * pool.size();
  if (end > 4 * round) end = std::min(round_up(end, round), size_);
  const u64 first = divide_up(std::max(begin, populated_), huge_page);
  populated_ = end;
  pool.for_each(divide_up(end, huge_page) - first, [&](u64 page, unsigned /*thread*/) {
    static_cast<char*>(data_)[(first + page) * huge_page] = 0;
  });
}

}  // namespace lexrow::runs
