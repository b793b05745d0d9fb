#pragma once

#include <lexrow/context.hpp>

#include "base/scratch.hpp"
#include "base/thread_pool.hpp"

namespace lexrow::cpu {

/// What every CPU algorithm works with.
struct HostWorkspace {
  base::ThreadPool& pool;
  base::Scratch& scratch;
  InstructionSet instruction_set;  ///< Never `automatic`.
};

}  // namespace lexrow::cpu
