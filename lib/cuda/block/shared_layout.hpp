// The shared memory that the block primitives need for each thread, by its registers of items.
#pragma once

#include "base/basics.hpp"

namespace lexrow::cuda::block {

/// In 16-byte vectors. An odd pitch avoids bank conflicts, and leaves every offset a constant.
LEXROW_HOST_DEVICE constexpr u32 shared_pitch(u32 registers) { return registers / 4 | 1; }

/// Only a team that is larger than a warp needs any.
constexpr u32 team_sort_bytes(u32 registers) { return 16 * shared_pitch(registers); }

LEXROW_HOST_DEVICE constexpr u32 store_runs_bytes(u32 registers) {
  return 16 * (shared_pitch(registers) + 1);
}

/// For a whole block: its counters, and its items, which the sorts then overwrite.
LEXROW_HOST_DEVICE constexpr u32 select_bytes(u32 registers, u32 threads) {
  return 16 + threads * store_runs_bytes(registers);
}

}  // namespace lexrow::cuda::block
