#pragma once

#include <span>
#include <string>

#include <lexrow/kmers.hpp>

#include "io/environment.hpp"
#include "io/sequences/parser.hpp"

namespace lexrow::io::sequences {

/// Adds every file to a counter that shares the environment's pool, and warns of files that hold
/// no record or look like protein.
Totals feed_counter(KmerCounter& counter, std::span<const std::string> paths, unsigned min_quality,
                    const Environment& environment);

}  // namespace lexrow::io::sequences
