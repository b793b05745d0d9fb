#pragma once

#include <lexrow/lines.hpp>

#include "keys/ordering.hpp"
#include "lines/conflicts.hpp"

namespace lexrow::lines {

/// The keys that checked options ask for. Those that name a column of CSV are still blank.
keys::Ordering parse_ordering(const LineOptions& options, Task task);

/// Gives each key the global options that apply to it.
void settle_keys(const LineOptions& options, Task task, keys::Ordering& ordering);

}  // namespace lexrow::lines
