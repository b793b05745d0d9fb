#pragma once

#include "cuda/words/match.cuh"
#include "cuda/words/pivot_code.hpp"

namespace lexrow::cuda {

/// The tail and tag of a `PivotCode`: some bytes of the word from `at` on.
__device__ inline u64 tail_key(const Text& text, jobs::Word word, u64 at, u32 tail_size,
                               u32 tag_bits = PivotCode::tag_bits) {
  const u64 left = word.size - at;
  const u64 tail = swap_bytes(load_vector(text, word, at).front) >> (64 - 8 * tail_size);
  return tail << tag_bits | (left <= tail_size ? 2 * left + 1 : 2 * tail_size + 2);
}

/// The key of a word that equals its pivot.
__device__ inline u64 key_of_pivot(const PivotCode& code) {
  return u64{code.window} << code.side_shift() | 1;
}

/// The key, less its tie, of a word whose first `depth` bytes are the pivot's. Every lane of the
/// warp must call; an idle one passes empty words and a depth of 0.
__device__ inline u64 pivot_key(const Text& text, jobs::Word word, jobs::Word pivot, u64 depth,
                                const PivotCode& code) {
  const u64 limit = min(min(word.size, pivot.size) - depth, u64{code.window});
  const u32 match = match_length(text, word.bytes + depth, pivot.bytes + depth, limit);
  const u64 at = depth + match;
  if (at == word.size && at == pivot.size) return key_of_pivot(code);

  // At a full window both formulas give the same side, so the bytes there do not matter.
  const bool below = at == word.size || (at < pivot.size && word.bytes[at] < pivot.bytes[at]);
  const u64 side = below ? match : 2 * code.window - match;
  return side << code.side_shift() | tail_key(text, word, at, code.tail_size);
}

}  // namespace lexrow::cuda
