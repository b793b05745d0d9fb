#pragma once

#include "cuda/words/alphabet.hpp"
#include "cuda/words/vector.cuh"

namespace lexrow::cuda {

/// The sum of the terms up to the first symbol that the sample missed, which makes it odd.
__device__ __noinline__ inline u64 sum_up_to_miss(const u8* bytes, const Alphabet& alphabet) {
  u64 sum = 0;
  for (u32 i = 0; sum % 2 == 0; ++i) sum += alphabet.terms[i][bytes[i]];
  return sum;
}

/// Packs the word's first `positions` bytes into 8, as `Alphabet` describes.
__device__ inline u64 first_chunk(const Text& text, jobs::Word word, const Alphabet& alphabet,
                                  u32 positions) {
  u64 sum = 0;
  u32 missed = 0;
  const auto add = [&](const u64* terms, u32 quad, u32 i) {
    const u64 term = __ldg(terms + __byte_perm(quad, 0, 0x4440 + i));
    sum += term;
    missed |= term;
  };

  // Four bytes to a test, since this loop is bound by its instructions.
  const u32 size = min(word.size, u64{positions});
  u32 last_quad = 0;
  for (u32 at = 0; at < size; at += vector_size) {
    const Vector vector = load_vector(text, word.bytes + at);
    const auto* terms = alphabet.terms + at;
#pragma unroll
    for (u32 q = 0; q < 4; ++q) {
      last_quad = vector.quad(q);
      if (at + 4 * q + 4 > size) break;
#pragma unroll
      for (u32 i = 0; i < 4; ++i) add(terms[4 * q + i], last_quad, i);
    }
  }
  const auto* terms = alphabet.terms + size / 4 * 4;
#pragma unroll
  for (u32 i = 0; i < 3; ++i) {
    if (i < size % 4) add(terms[i], last_quad, i);
  }

  if (missed % 2 == 1) return sum_up_to_miss(word.bytes, alphabet) + 1;
  if (word.size < positions) sum += alphabet.terms[size][Alphabet::end_of_word];
  return sum + (word.size > positions ? 2 : 1);
}

/// Makes first chunks by an `Alphabet`.
struct AlphabetCoder {
  const Alphabet* alphabet;
  u32 most_positions = Alphabet::most_positions;

  [[nodiscard]] __device__ Alphabet::Shape shape() const { return alphabet->shape; }

  __device__ u64 operator()(const Text& text, jobs::Word word) const {
    return first_chunk(text, word, *alphabet, min(most_positions, shape().positions));
  }
};

}  // namespace lexrow::cuda
