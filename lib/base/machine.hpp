// What the machine, and the container around this process, let it use.
#pragma once

#include <string>

#include <lexrow/system.hpp>

#include "base/basics.hpp"

namespace lexrow::base {

using lexrow::usable_memory;

/// What a job that can spill may take: the limit, or if that is 0, half of the usable memory.
inline u64 memory_budget(u64 limit = 0) { return limit > 0 ? limit : usable_memory() / 2; }

/// The tightest limit of this process's control groups, of version 1 or 2, and of their ancestors.
/// No limit reads as the largest number. Tests give a `root` that stands for "/".
u64 control_group_cores(const std::string& root = {});
u64 control_group_memory(const std::string& root = {});

}  // namespace lexrow::base
