// Preloaded into the command by test_faults.py, to make chosen calls of the C library fail.
//
// FAIL_KIND is "memory" (the malloc family, mappings and thread starts), "read", "write" or
// "sync". It may also be "kill", for SIGKILL at a write, or "shrink", which halves a file as it is
// read. Calls of that kind are numbered from 0 at the start of main(), and those from FAIL_FIRST to
// FAIL_LAST fail. When main() returns, the number of calls is printed to standard output.

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// dlsym may allocate, so the allocator is reached by glibc's second names for it.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" void* __libc_malloc(size_t);
extern "C" void* __libc_calloc(size_t, size_t);
extern "C" void* __libc_realloc(void*, size_t);
extern "C" void* __libc_memalign(size_t, size_t);
// NOLINTEND(bugprone-reserved-identifier)

namespace {

using Main = int(int, char**, char**);

Main* real_main;
const char* failing_kind = "";
long first;
long last;
std::atomic<long> calls;

bool fails(const char* kind, int error) {
  if (std::strcmp(kind, failing_kind) != 0) return false;
  const long number = calls++;
  if (number < first || number > last) return false;
  errno = error;
  return true;
}

bool no_memory() { return fails("memory", ENOMEM); }

bool no_read(int file) {
  if (struct stat status{};
      fstat(file, &status) == 0 && status.st_size > 4096 && fails("shrink", 0)) {
    char path[32];
    std::snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    if (truncate(path, status.st_size / 2) != 0) std::abort();
  }
  return fails("read", EIO);
}

bool no_write(int file) {
  if (fails("kill", 0)) std::raise(SIGKILL);
  return file != STDERR_FILENO && fails("write", ENOSPC);
}

int counted_main(int argc, char** argv, char** environment) {
  first = std::strtol(std::getenv("FAIL_FIRST"), nullptr, 10);
  last = std::strtol(std::getenv("FAIL_LAST"), nullptr, 10);
  failing_kind = std::getenv("FAIL_KIND");
  const int status = real_main(argc, argv, environment);
  failing_kind = "";
  std::printf("%ld\n", calls.load());
  return status;
}

}  // namespace

#define REAL(name) reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name))

extern "C" {

// NOLINTNEXTLINE(bugprone-reserved-identifier)
int __libc_start_main(Main* main, int argc, char** argv, void* init, void* fini, void* loader_fini,
                      void* stack_end) {
  real_main = main;
  return REAL(__libc_start_main)(counted_main, argc, argv, init, fini, loader_fini, stack_end);
}

void* malloc(size_t size) { return no_memory() ? nullptr : __libc_malloc(size); }

void* calloc(size_t count, size_t size) {
  return no_memory() ? nullptr : __libc_calloc(count, size);
}

void* realloc(void* old, size_t size) { return no_memory() ? nullptr : __libc_realloc(old, size); }

void* aligned_alloc(size_t alignment, size_t size) {
  return no_memory() ? nullptr : __libc_memalign(alignment, size);
}

void* mmap(void* place, size_t size, int access, int flags, int file, off_t offset) {
  return no_memory() ? MAP_FAILED : REAL(mmap)(place, size, access, flags, file, offset);
}

void* mremap(void* old, size_t old_size, size_t size, int flags, ...) {
  return no_memory() ? MAP_FAILED : REAL(mremap)(old, old_size, size, flags);
}

int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*run)(void*),
                   void* argument) {
  return no_memory() ? EAGAIN : REAL(pthread_create)(thread, attributes, run, argument);
}

int fsync(int file) { return fails("sync", EIO) ? -1 : REAL(fsync)(file); }

ssize_t read(int file, void* bytes, size_t size) {
  return no_read(file) ? -1 : REAL(read)(file, bytes, size);
}

ssize_t pread(int file, void* bytes, size_t size, off_t offset) {
  return no_read(file) ? -1 : REAL(pread)(file, bytes, size, offset);
}

ssize_t write(int file, const void* bytes, size_t size) {
  return no_write(file) ? -1 : REAL(write)(file, bytes, size);
}

ssize_t pwrite(int file, const void* bytes, size_t size, off_t offset) {
  return no_write(file) ? -1 : REAL(pwrite)(file, bytes, size, offset);
}
}
