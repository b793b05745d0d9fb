#pragma once

#include <utility>

#include "base/sample.hpp"
#include "cuda/launch.cuh"
#include "cuda/words/ties.hpp"

namespace lexrow::cuda {

/// Counts ties in its top half and their words in its bottom half. One atomic addition then gives a
/// tie both its entry in the list and its first slot in the next round, and the two rise together.
using LargeTieCounter = Atomic64;

/// Lists the `size` sorted pairs from `slot` on, which all have `key`. Returns what it
/// leaves in the counter.
__device__ inline LargeTieCounter add_large_tie(LargeTie* list, LargeTieCounter* counter,
                                                const Origin& origin, u32 slot, u64 key, u32 size) {
  const u64 added = u64{1} << 32 | size;
  const u64 before = atomicAdd(counter, added);
  list[before >> 32] = {.depth = origin.depth(key),
                        .place = origin.place(slot, key),
                        .size = size,
                        .next_slot = static_cast<u32>(before),
                        .pivot = static_cast<u32>(base::draw(slot, size))};
  return before + added;
}

/// A tie is large if it has more than `small_tie` pairs.
constexpr u32 most_large_ties(u32 pairs, u32 small_tie) { return pairs / (small_tie + 1); }

inline LargeTies listed_ties(Buffer<LargeTie> list, LargeTieCounter counter) {
  return {std::move(list), static_cast<u32>(counter >> 32), static_cast<u32>(counter)};
}

}  // namespace lexrow::cuda
