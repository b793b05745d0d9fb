#include <cstdio>
#include <exception>
#include <new>
#include <string>
#include <string_view>
#include <system_error>

#include "cli/common/command_line.hpp"
#include "cli/common/failure.hpp"
#include "cli/common/log.hpp"
#include "cli/info/command.hpp"
#include "cli/io/file.hpp"
#include "cli/io/output.hpp"
#include "cli/io/signals.hpp"
#include "cli/kmers/command.hpp"
#include "cli/rows/command.hpp"
#include "cli/sort/command.hpp"

namespace lexrow::cli {
namespace {

struct Subcommand {
  std::string_view name;
  std::string_view summary;
  int (*run)(Arguments arguments);  ///< Returns the exit status, or throws.
};

constexpr Subcommand subcommands[] = {
    {"sort", "sort lines or binary records, as 'LC_ALL=C sort' does", run_sort},
    {"rows", "sort every row of a .npy array or a text table", run_rows},
    {"kmers", "count the k-mers of FASTA and FASTQ files", run_kmers},
    {"info", "list the back ends, GPUs and instruction set", run_info},
};

std::string overview() {
  std::string text = "Usage: lexrow COMMAND [OPTION...] [FILE...]\n\nCommands:\n";
  for (const Subcommand& subcommand : subcommands) {
    text.append("  ").append(subcommand.name).append(8 - subcommand.name.size(), ' ');
    text.append(subcommand.summary).append("\n");
  }
  return text + "\n'lexrow COMMAND --help' lists a command's options.\n";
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
    set_up_signals();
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
