#pragma once

#include "core/basics.hpp"

namespace lexrow::cli {

/// The bytes that this process may really use: the machine's memory, cut down to the limits of its
/// control groups and its resource limits.
u64 usable_memory();

}  // namespace lexrow::cli
