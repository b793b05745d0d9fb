#pragma once

#include "cli/common/command_line.hpp"

namespace lexrow::cli {

int run_kmers(Arguments arguments);

}  // namespace lexrow::cli
