#pragma once

#include "cuda/block/item.cuh"
#include "cuda/words/match.cuh"
#include "cuda/words/pivot_code.hpp"
#include "cuda/words/pointers.hpp"

namespace lexrow::cuda {

/// Where a word parts from its pivot.
struct Parting {
  u32 side;
  Vector rest;  ///< The word from there on, padded with zeros.
  u64 rest_size;

  [[nodiscard]] __device__ bool is_equal(const PivotCode& code) const {
    return side == code.window && rest_size == 0;
  }

  [[nodiscard]] __device__ u32 tag(u32 tail_size) const {
    return rest_size <= tail_size ? 2 * rest_size + 1 : 2 * tail_size + 2;
  }

  /// The tail and the tag in 64 bits.
  [[nodiscard]] __device__ u64 short_tail(u32 tail_size) const {
    return swap_bytes(rest.front) >> (64 - 8 * tail_size) << PivotCode::tag_bits | tag(tail_size);
  }

  [[nodiscard]] __device__ u64 key(u32 tie, const PivotCode& code) const {
    return code.head(tie, side) | short_tail(code.tail_size);
  }

  /// For a code with the key bits of such an item, the last of which says whether it is complete.
  [[nodiscard]] __device__ block::Item<4> item(u32 tie, const PivotCode& code, u32 word,
                                               const Pointers& pointers) const {
    const Vector tail = rest.prefix(code.tail_size);
    const u128 bytes = u128{swap_bytes(tail.front)} << 64 | swap_bytes(tail.back);
    const u128 key = u128{code.head(tie, side)} << 64 | bytes >> (64 - code.side_shift());
    return block::Item<4>::of(key | pointers.attach(u64{tag(code.tail_size)}, word));
  }
};

/// For a word whose first `depth` bytes are the pivot's. Every lane of the warp must call; an idle
/// one passes empty words and a depth of 0.
__device__ inline Parting part_from_pivot(const Text& text, jobs::Word word, jobs::Word pivot,
                                          u64 depth, u32 window) {
  const u64 limit = min(min(word.size, pivot.size) - depth, u64{window});
  const u32 match = match_length(text, word.bytes + depth, pivot.bytes + depth, limit);
  const u64 at = depth + match;
  if (at == word.size && at == pivot.size) return {window, {}, 0};

  // At a full window both formulas give the same side, so the bytes there do not matter.
  const Vector rest = load_vector(text, word, at);
  const bool below = at == word.size || (at < pivot.size && rest[0] < __ldg(pivot.bytes + at));
  return {below ? match : 2 * window - match, rest, word.size - at};
}

}  // namespace lexrow::cuda
