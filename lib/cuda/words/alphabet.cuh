#pragma once

#include "cuda/words/alphabet.hpp"
#include "cuda/words/chunk.cuh"

namespace lexrow::cuda {

__device__ inline u32 sampled_word(const Sample& sample, u32 i) {
  const u32 gap = sample.words.count / sample.count;
  const u32 first = u64{i} * sample.words.count / sample.count;
  return sample.words[first + static_cast<u32>(mix(i + 1)) % gap];
}

/// The key of the word's first `positions` bytes.
__device__ inline u64 dense_key(const Text& text, core::Word word, const Alphabet& alphabet,
                                u32 positions) {
  // The sum turns odd at the first symbol that the sample missed, and takes no terms after that.
  u64 sum = 0;
  const auto add = [&sum](const u64* term) {
    const u64 value = __ldg(term);
    if (sum % 2 == 0) sum += value;
  };
  const u32 size = min(word.size, u64{positions});
  for (u32 at = 0; at < size; at += chunk_size) {
    const Chunk chunk = load_chunk(text, word.bytes + at);
    const auto* terms = alphabet.terms + at;
#pragma unroll
    for (u32 i = 0; i < chunk_size; ++i) {
      if (at + i < size) add(&terms[i][chunk[i]]);
    }
  }
  if (word.size < positions) add(&alphabet.terms[size][Alphabet::end_of_word]);
  return sum + (word.size > positions && sum % 2 == 0 ? 2 : 1);
}

}  // namespace lexrow::cuda
