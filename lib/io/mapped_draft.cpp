#include "io/mapped_draft.hpp"

#include <cstring>

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/failure.hpp"

namespace lexrow::io {
namespace {

/// MADV_POPULATE_WRITE, which glibc names only from 2.35. Linux before 5.14 refuses it.
constexpr int populate_write = 23;

/// A mapping clears each page before it is written, so it takes more work in all.
constexpr unsigned fewest_threads = 4;
constexpr u64 huge_page = 2 << 20;
constexpr u64 growth = 64 << 20;
/// Smaller files are not worth a mapping, and larger ones go on without it.
constexpr u64 first_mapped = 16 << 20;
constexpr u64 mapping_size = u64{1} << 40;

bool unlimited(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY;
}

}  // namespace

MappedDraft::MappedDraft(const base::File& file, unsigned threads)
    : file_(file), lead_(threads * huge_page) {}

MappedDraft::~MappedDraft() {
  if (bytes_ != nullptr) munmap(bytes_, mapping_size);
}

// On ext4, space that is reserved cannot run out, so a store to the mapping does not fail.
bool MappedDraft::suits(const base::File& file, unsigned threads, u64 memory) {
  struct statfs system{};
  return threads >= fewest_threads && threads * huge_page <= memory / 64 &&
         unlimited(RLIMIT_FSIZE) && unlimited(RLIMIT_AS) &&
         fstatfs(file.descriptor(), &system) == 0 && system.f_type == EXT4_SUPER_MAGIC;
}

bool MappedDraft::write_at(u64 position, std::string_view bytes) {
  const u64 end = position + bytes.size();
  if (position < first_mapped || !reserve(end + lead_)) return false;
  if (!advise(position, end, populate_write)) return false;
  std::memcpy(bytes_ + position, bytes.data(), bytes.size());

  // Neighbouring writers would queue for one page, so each prepares a different one further on.
  for (u64 page = position / huge_page * huge_page; page + huge_page <= end; page += huge_page) {
    advise(page + lead_, page + lead_ + huge_page, populate_write);
    if (page >= lead_) advise(page - lead_, page - lead_ + huge_page, MADV_DONTNEED);
  }
  return true;
}

void MappedDraft::trim(u64 size) const {
  if (bytes_ != nullptr && ftruncate(file_.descriptor(), size) != 0) {
    fail_system("write", file_.name());
  }
}

bool MappedDraft::reserve(u64 size) {
  if (size <= reserved_) return true;
  const std::lock_guard lock(mutex_);
  if (size <= reserved_) return true;
  if (given_up_) return false;
  given_up_ = true;
  if (bytes_ == nullptr) {
    void* const mapping =
        mmap(nullptr, mapping_size, PROT_READ | PROT_WRITE, MAP_SHARED, file_.descriptor(), 0);
    if (mapping == MAP_FAILED) return false;
    bytes_ = static_cast<char*>(mapping);
    advise(0, mapping_size, MADV_HUGEPAGE);
    advise(0, mapping_size, MADV_RANDOM);  // Or the kernel would read ahead too, on one thread.
  }
  size = round_up(size, growth);
  if (size > mapping_size || fallocate(file_.descriptor(), 0, reserved_, size - reserved_) != 0) {
    return false;
  }
  reserved_ = size;
  given_up_ = false;
  return true;
}

bool MappedDraft::advise(u64 begin, u64 end, int advice) const {
  begin -= begin % getpagesize();
  return madvise(bytes_ + begin, end - begin, advice) == 0;
}

}  // namespace lexrow::io
