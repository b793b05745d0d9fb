#pragma once

#include <utility>

#include "cuda/launch.cuh"
#include "cuda/words/ties.hpp"

namespace lexrow::cuda {

/// The ties in the top half and their words in the bottom, so that both rise as one.
using LargeTally = Atomic64;

/// Lists the `size` sorted pairs from `slot` on, which all have `key`.
__device__ inline void add_large_tie(LargeTie* list, LargeTally* tally, const Origin& origin,
                                     u32 slot, u64 key, u32 size) {
  const u64 before = atomicAdd(tally, u64{1} << 32 | size);
  list[before >> 32] = {.depth = origin.depth(key),
                        .place = origin.place(slot, key),
                        .size = size,
                        .next_slot = static_cast<u32>(before)};
}

inline Buffer<LargeTie> room_for_large_ties(u32 pairs, const Workspace& workspace) {
  return workspace.take<LargeTie>(pairs / (tuning::small_tie + 1));
}

inline LargeTies listed_ties(Buffer<LargeTie> list, LargeTally tally) {
  return {std::move(list), static_cast<u32>(tally >> 32), static_cast<u32>(tally)};
}

}  // namespace lexrow::cuda
