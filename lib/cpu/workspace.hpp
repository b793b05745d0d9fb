#pragma once

#include <lexrow/context.hpp>

#include "core/scratch.hpp"
#include "core/thread_pool.hpp"

namespace lexrow::cpu {

/// What every CPU algorithm works with.
struct Workspace {
  core::ThreadPool& pool;
  core::Scratch& scratch;
  InstructionSet instruction_set;  ///< Never `automatic`.
};

}  // namespace lexrow::cpu
