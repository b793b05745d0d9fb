#pragma once

#include "cli/common/command_line.hpp"

namespace lexrow::cli {

int run_kmer_table(Arguments arguments);

}  // namespace lexrow::cli
