// Numbers, sizes and decimal marks, as options spell them.
#pragma once

#include <string>
#include <string_view>

#include "cli/common/basics.hpp"

namespace lexrow::cli {

/// Throws unless all of `text` is a whole number from `least` to `most`.
u64 parse_number(std::string_view text, u64 least = 0, u64 most = ~u64{0});

/// Reads a size as GNU sort spells it, such as 512M or 25%. A bare number counts KiB.
u64 parse_size(std::string_view text);

char parse_decimal_mark(std::string_view text);

}  // namespace lexrow::cli
