#include <cstdio>
#include <exception>
#include <new>
#include <string>
#include <string_view>
#include <system_error>

#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <lexrow/io/files.hpp>

#include "cli/commands.hpp"
#include "cli/common/command_line.hpp"
#include "cli/common/log.hpp"

namespace lexrow::cli {
namespace {

/// If a standard stream is closed, the next file opened would take its number and
/// be mistaken for it. This fills the gap with a descriptor that fails as a closed one does.
void reserve_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

struct Subcommand {
  std::string_view name;
  std::string_view summary;
  int (*run)(Arguments arguments);
};

constexpr Subcommand subcommands[] = {
    {"sort", "sort, count and filter lines, CSV, JSON Lines or binary records", run_sort},
    {"rows", "sort every row of a .npy array or a text table", run_rows},
    {"kmers", "count the k-mers of FASTA, FASTQ and BAM files", run_kmers},
    {"kmer-table", "combine and search k-mer tables, screen reads and assess assemblies",
     run_kmer_table},
    {"info", "list the back ends, GPUs and instruction set", run_info},
};

std::string overview() {
  std::string text =
      "Usage: lexrow COMMAND [OPTION...] [FILE...]\n\n"
      "Sorts on the GPU or the CPU, with the same result. Files may be compressed, and larger\n"
      "than memory.\n\nCommands:\n";
  for (const Subcommand& subcommand : subcommands) {
    text.append("  ").append(subcommand.name).append(12 - subcommand.name.size(), ' ');
    text.append(subcommand.summary).append("\n");
  }
  return text + "\n'lexrow COMMAND --help' lists a command's options.\n";
}

/// Left alone, glibc lets every thread keep freed blocks of up to 32 MiB. With very long lines,
/// memory would then grow with the number of threads.
void return_large_blocks() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 8 << 20);
#endif
}

/// Each thread would reserve 64 MiB for a heap of its own and 8 MiB for its stack. Untouched, that
/// costs nothing, except under a limit on the address space.
void save_address_space() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return;
#ifdef __GLIBC__
  mallopt(M_ARENA_MAX, 1);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 2 << 20);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
#endif
}

int dispatch(Arguments arguments) {
  if (arguments.empty()) {
    std::fputs(overview().c_str(), stderr);
    return failure_status;
  }
  const std::string_view name = arguments.front();
  for (const Subcommand& subcommand : subcommands) {
    if (subcommand.name == name) return subcommand.run(arguments.subspan(1));
  }
  if (name == "--help" || name == "-h") {
    print(overview());
  } else if (name == "--version") {
    print_version();
  } else {
    reject("unknown command " + quote(name) + "; 'lexrow --help' lists the commands");
  }
  return 0;
}

}  // namespace
}  // namespace lexrow::cli

int main(int argc, char** argv) {
  using namespace lexrow::cli;
  try {
    reserve_standard_streams();
    lexrow::io::clean_up_on_signals();
    return_large_blocks();
    save_address_space();
    return dispatch({argv + 1, argv + argc});
  } catch (const std::bad_alloc&) {
    note("out of memory");
  } catch (const std::system_error& error) {
    const bool no_thread = error.code() == std::errc::resource_unavailable_try_again;
    note(no_thread ? "cannot start a thread; try --threads 1" : error.what());
  } catch (const std::exception& error) {
    note(error.what());
  }
  return failure_status;
}
