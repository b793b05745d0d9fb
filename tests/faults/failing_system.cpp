// The linker's --wrap sends calls of `name` to `__wrap_name`, and `__real_name` to the original.
#include <cerrno>
#include <system_error>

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
decltype(pread) __real_pread;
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

ssize_t __wrap_pread(int file, void* bytes, size_t size, off_t position) {
  return transfer(size, EIO, [&](size_t n) { return __real_pread(file, bytes, n, position); });
}

ssize_t __wrap_write(int file, const void* bytes, size_t size) {
  return transfer(size, ENOSPC, [&](size_t n) { return __real_write(file, bytes, n); });
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace lexrow::test
