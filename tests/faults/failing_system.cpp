// The linker's --wrap sends calls of `name` to `__wrap_name`, and `__real_name` to the original.
#include <cerrno>
#include <cstdarg>
#include <system_error>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "faults/injection.hpp"

namespace lexrow::test {

// libstdc++'s own function, since wrapping `pthread_create` would not reach into a shared library.
void real_start_thread(void* thread, void* state, void* link) asm("__real_" LEXROW_START_THREAD);
void start_thread(void* thread, void* state, void* link) asm("__wrap_" LEXROW_START_THREAD);

void start_thread(void* thread, void* state, void* link) {
  if (strikes(Fault::host_allocation)) throw std::system_error(EAGAIN, std::generic_category());
  real_start_thread(thread, state, link);
}

namespace {

int fail(int code) {
  errno = code;
  return -1;
}

template <class Move>
ssize_t transfer(size_t size, int code, const Move& move) {
  if (strikes(Fault::file_access)) return fail(code);
  if (strikes(Fault::interruption)) return fail(EINTR);
  return move(strikes(Fault::short_transfer) ? divide_up(size, 2) : size);
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

decltype(mmap) __real_mmap;
int __real_mkostemp(char* path, int flags);
decltype(open) __real_open;
decltype(fallocate) __real_fallocate;
decltype(fsync) __real_fsync;
decltype(read) __real_read;
decltype(pread) __real_pread;
decltype(pwrite) __real_pwrite;
decltype(write) __real_write;

void* __wrap_mmap(void* address, size_t size, int protection, int flags, int file, off_t position) {
  if (!strikes(file < 0 ? Fault::host_allocation : Fault::file_access)) {
    return __real_mmap(address, size, protection, flags, file, position);
  }
  errno = ENOMEM;
  return MAP_FAILED;
}

int __wrap_mkostemp(char* path, int flags) {
  return strikes(Fault::file_access) ? fail(EMFILE) : __real_mkostemp(path, flags);
}

int __wrap_open(const char* path, int flags, ...) {
  if (strikes(Fault::file_access)) return fail(EMFILE);
  if ((flags & O_CREAT) == 0 && (flags & O_TMPFILE) != O_TMPFILE) return __real_open(path, flags);
  std::va_list rest;
  va_start(rest, flags);
  const mode_t mode = va_arg(rest, mode_t);
  va_end(rest);
  return __real_open(path, flags, mode);
}

int __wrap_fallocate(int file, int mode, off_t position, off_t size) {
  return strikes(Fault::file_access) ? fail(ENOSPC) : __real_fallocate(file, mode, position, size);
}

int __wrap_fsync(int file) { return strikes(Fault::file_access) ? fail(EIO) : __real_fsync(file); }

ssize_t __wrap_read(int file, void* bytes, size_t size) {
  return transfer(size, EIO, [&](size_t n) { return __real_read(file, bytes, n); });
}

ssize_t __wrap_pwrite(int file, const void* bytes, size_t size, off_t position) {
  return transfer(size, ENOSPC, [&](size_t n) { return __real_pwrite(file, bytes, n, position); });
}

ssize_t __wrap_pread(int file, void* bytes, size_t size, off_t position) {
  return transfer(size, EIO, [&](size_t n) { return __real_pread(file, bytes, n, position); });
}

ssize_t __wrap_write(int file, const void* bytes, size_t size) {
  return transfer(size, ENOSPC, [&](size_t n) { return __real_write(file, bytes, n); });
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace lexrow::test
