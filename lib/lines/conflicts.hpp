#pragma once

#include <lexrow/lines.hpp>

#include "base/basics.hpp"

namespace lexrow::lines {

constexpr u64 largest_record = u64{1} << 40;

enum class Task { sort, merge, check };

bool has_named_key(const std::vector<LineKey>& keys);

/// Returns the options with what they imply filled in. Throws if they mean nothing together.
LineOptions checked_options(LineOptions options, Task task);

}  // namespace lexrow::lines
