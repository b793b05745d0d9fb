#pragma once

#include <string>
#include <string_view>

#include "core/basics.hpp"

namespace lexrow::cli {

/// The bytes that this process may really use: the machine's memory, cut down to the limits of its
/// control groups and its resource limits.
u64 usable_memory();

/// Reads a size as GNU sort spells it, such as 512M or 25%. A bare number counts KiB.
u64 parse_size(std::string_view text);

/// Such as "1.5 GiB".
std::string format_size(u64 bytes);

}  // namespace lexrow::cli
