#pragma once

#include "cuda/words/context_model.hpp"
#include "cuda/words/vector.cuh"

namespace lexrow::cuda {

/// Calls `visit(cell)` with the model's cell for each of the word's first symbols, and asks
/// `is_enough()` after every four. Returns whether it came to the word's end.
template <class Visit, class IsEnough>
__device__ bool visit_cells(const Text& text, jobs::Word word, u32 context_bits, Visit visit,
                            IsEnough is_enough) {
  u32 recent = ~0U << 8;  // The last three bytes, above a clear one.
  const auto row = [&] {
    // Outside ASCII, three bytes would make more contexts than a sample can fill.
    const u32 context = (recent & 0x8000) == 0 ? recent : recent & 0xFFFF00;
    return (context * 0x9E3779 >> (32 - context_bits)) * ContextModel::pitch;
  };
  const u32 size = min(word.size, u64{Alphabet::most_positions});
  for (u32 at = 0; at < size; at += vector_size) {
    const Vector vector = load_vector(text, word.bytes + at);
#pragma unroll
    for (u32 i = 0; i < vector_size; ++i) {
      if (i % 4 == 0 && at + i >= size) break;
      if (i % 4 == 0 && is_enough()) return false;
      if (at + i < size) {
        visit(row() + vector[i] + 1);
        recent = (recent | vector[i]) << 8;
      }
    }
  }
  if (size == Alphabet::most_positions || is_enough()) return false;
  if (!text.table.fixed_width()) visit(row());
  return true;
}

/// Makes first chunks by the arithmetic code of a `ContextModel`.
struct ArithmeticCoder {
  const ContextModel::Share* shares;
  u32 context_bits;
  u64 finest_range = 0;  ///< Coding stops once the word's range is no wider.

  [[nodiscard]] __device__ Alphabet::Shape shape() const {
    return {Alphabet::most_positions, Alphabet::most_positions, ~u64{0}};
  }

  /// Each symbol narrows the word's range to its share. A whole word that still has a range owns
  /// it, and gets an odd key inside it. Any other gets the even key at the start of its range.
  __device__ u64 operator()(const Text& text, jobs::Word word) const {
    u64 low = 0;
    u64 range = ~u64{0} / 2;
    const auto narrow = [&](u32 cell) {
      const ContextModel::Share share = shares[cell];
      const u64 below = __umul64hi(range, u64{share.begin} << 48);
      low += below;
      range = __umul64hi(range, u64{share.end} << 48) - below;
    };
    const bool whole =
        visit_cells(text, word, context_bits, narrow, [&] { return range <= finest_range; });
    return 2 * low + (whole && range > 0 ? 1 : 0);
  }
};

}  // namespace lexrow::cuda
