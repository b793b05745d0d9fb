// The subcommands. Each has a folder, and returns the exit status or throws.
#pragma once

#include "cli/common/command_line.hpp"

namespace lexrow::cli {

int run_sort(Arguments arguments);
int run_rows(Arguments arguments);
int run_kmers(Arguments arguments);
int run_kmer_table(Arguments arguments);
int run_info(Arguments arguments);

}  // namespace lexrow::cli
