#pragma once

#include <string>
#include <vector>

#include <lexrow/kmers.hpp>

#include "cli/common/session.hpp"
#include "sequences/parser.hpp"

namespace lexrow::cli {

/// A rough figure from the files' names and sizes alone. A pipe counts for nothing.
u64 estimate_bases(const std::vector<std::string>& paths);

/// Adds every input to the counter, and warns of those that look like protein.
sequences::Totals read_sequences(Session& session, unsigned k, KmerCounter& counter);

}  // namespace lexrow::cli
