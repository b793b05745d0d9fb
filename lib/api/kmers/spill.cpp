#include "api/kmers/spill.hpp"

#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

#include <lexrow/error.hpp>

namespace lexrow::api {
namespace {

std::string or_default(const std::string& directory) {
  if (!directory.empty()) return directory;
  const char* const named = std::getenv("TMPDIR");
  return named != nullptr && *named != 0 ? named : "/tmp";
}

}  // namespace

Spill::Spill(unsigned k, const std::string& directory)
    : k_(k), kmers_(or_default(directory)), counts_(or_default(directory)) {}

void Spill::append(const KmerBatch& batch) {
  kmers_.append(std::as_bytes(batch.kmers));
  counts_.append(std::as_bytes(batch.counts));
  size_ += batch.counts.size();
}

void Spill::read(u64 first, u64 count, u64* kmers, u64* counts) const {
  const u64 limbs = kmer_limbs(k_);
  kmers_.read(first * limbs * sizeof(u64), std::as_writable_bytes(std::span(kmers, count * limbs)));
  counts_.read(first * sizeof(u64), std::as_writable_bytes(std::span(counts, count)));
}

Spill::File::File(std::string directory) : directory_(std::move(directory)) {
  std::string path = directory_ + "/lexrow-XXXXXX";
  descriptor_ = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor_ < 0) fail("create", errno);
  unlink(path.c_str());
}

Spill::File::~File() { close(descriptor_); }

void Spill::File::append(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail("write", errno);
    if (written > 0) bytes = bytes.subspan(written);
  }
}

void Spill::File::read(u64 position, std::span<std::byte> bytes) const {
  for (u64 done = 0; done < bytes.size();) {
    const ssize_t size = pread(descriptor_, &bytes[done], bytes.size() - done, position + done);
    if (size > 0) {
      done += size;
    } else if (size == 0 || errno != EINTR) {
      fail("read", size == 0 ? EIO : errno);
    }
  }
}

void Spill::File::fail(const char* action, int code) const {
  throw Error(ErrorCode::io_failure, std::string("cannot ") + action + " a temporary file in '" +
                                         directory_ +
                                         "': " + std::generic_category().message(code));
}

}  // namespace lexrow::api
