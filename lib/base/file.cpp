#include "base/file.hpp"

#include <cstdlib>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/failure.hpp"

namespace lexrow::base {
namespace {

/// Repeats `call(done)`, a read or a write, until `size` bytes have moved or it returns 0.
template <class Call>
u64 transfer(const char* action, const std::string& name, u64 size, const Call& call) {
  u64 done = 0;
  while (done < size) {
    const ssize_t moved = call(done);
    if (moved == 0) break;
    if (moved > 0) {
      done += moved;
    } else if (errno != EINTR) {
      fail_system(action, name);
    }
  }
  return done;
}

}  // namespace

std::string temporary_directory(const std::string& given) {
  if (!given.empty()) return given;
  const char* const named = std::getenv("TMPDIR");
  return named != nullptr && *named != 0 ? named : "/tmp";
}

File::File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(name_, other.name_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

File File::open(const std::string& path, int flags) {
  std::string name = quote(path);
  const int descriptor = ::open(path.c_str(), flags | O_CLOEXEC, 0666);
  if (descriptor < 0) fail_system("open", name);
  return {descriptor, std::move(name)};
}

File File::duplicate(int descriptor, std::string name) {
  const int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (copy < 0) fail_system("use", name);
  return {copy, std::move(name)};
}

File File::temporary(const std::string& given) {
  const std::string directory = temporary_directory(given);
  std::string name = "a temporary file in " + quote(directory);
  int descriptor = ::open(directory.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
  if (descriptor < 0) {  // Not every file system can start a file without a name.
    std::string path = directory + "/lexrow-XXXXXX";
    descriptor = mkostemp(path.data(), O_CLOEXEC);
    if (descriptor < 0) fail_system("create", name);
    unlink(path.c_str());
  }
  return {descriptor, std::move(name)};
}

std::optional<u64> File::size() const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) fail_system("examine", name_);
  if (!S_ISREG(status.st_mode)) return std::nullopt;
  return status.st_size;
}

u64 File::position() const {
  const off_t position = lseek(descriptor_, 0, SEEK_CUR);
  if (position < 0) fail_system("seek in", name_);
  return position;
}

void File::seek(u64 position) const {
  if (lseek(descriptor_, position, SEEK_SET) < 0) fail_system("seek in", name_);
}

u64 File::read(std::span<char> buffer) const {
  return transfer("read", name_, buffer.size(), [&](u64 done) {
    return ::read(descriptor_, buffer.data() + done, buffer.size() - done);
  });
}

u64 File::read_at(u64 position, std::span<char> buffer) const {
  return transfer("read", name_, buffer.size(), [&](u64 done) {
    return pread(descriptor_, buffer.data() + done, buffer.size() - done, position + done);
  });
}

void File::write(std::string_view bytes) const {
  const u64 written = transfer("write", name_, bytes.size(), [&](u64 done) {
    return ::write(descriptor_, bytes.data() + done, bytes.size() - done);
  });
  if (written < bytes.size()) fail_system("write", name_, ENOSPC);
}

void File::write_at(u64 position, std::string_view bytes) const {
  const u64 written = transfer("write", name_, bytes.size(), [&](u64 done) {
    return pwrite(descriptor_, bytes.data() + done, bytes.size() - done, position + done);
  });
  if (written < bytes.size()) fail_system("write", name_, ENOSPC);
}

void File::widen_pipe() const {
  fcntl(descriptor_, F_SETPIPE_SZ, 1 << 20);  // Only a hint, which anything but a pipe refuses.
}

void File::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) fail_system("write", name_);
}

}  // namespace lexrow::base
