#pragma once

#include "cuda/block/item.cuh"
#include "cuda/words/alphabet.hpp"
#include "cuda/words/pointers.hpp"
#include "cuda/words/vector.cuh"

namespace lexrow::cuda {

/// The key of a word with a byte that the sample missed. Its later digits are zeros.
__device__ __noinline__ inline u128 key_up_to_miss(jobs::Word word, const Alphabet& alphabet) {
  u128 key = 0;
  for (u32 at = 0;; ++at) {
    const Alphabet::Weights& weights = alphabet.shape.weights[at / 4];
    const u32 entry = alphabet.digits[at][at < word.size ? word.bytes[at] : 0];
    key += weights.whole * (entry % Alphabet::missed * weights.inner[at % 4]);
    if (entry >= Alphabet::missed) return key;
  }
}

/// Whether a word differs from its first `exact` bytes padded with zeros. For speed, the answer is
/// also yes if the last byte that was coded is not zero.
__device__ inline bool goes_on(const Text& text, jobs::Word word, const Alphabet::Shape& shape,
                               u32 last_quad) {
  if (!text.table.fixed_width()) {
    return word.size > shape.exact || (word.size > 0 && __ldg(word.bytes + word.size - 1) == 0);
  }
  if (word.size <= shape.exact) return false;
  if (last_quad >> 24 != 0 && 4 * shape.quads <= word.size) return true;
#pragma unroll 1
  for (u64 at = shape.exact / vector_size * vector_size; at < word.size; at += vector_size) {
    const Vector vector = load_in_step(text, word, at);
    if (!(vector == vector.prefix(shape.exact - min(at, u64{shape.exact})))) return true;
  }
  return false;
}

/// A row of a block's threads copies whole, aligned vectors.
__device__ inline void copy_together(void* to, const void* from, u32 bytes) {
  for (u32 i = threadIdx.x; i < bytes / sizeof(uint4); i += blockDim.x) {
    static_cast<uint4*>(to)[i] = static_cast<const uint4*>(from)[i];
  }
}

/// Copies an alphabet's digits to shared memory, where a look-up needs no 64-bit address. Every
/// thread of the block must call.
__device__ inline const Alphabet::Digits* share_digits(const Alphabet& alphabet,
                                                       const Alphabet::Shape& shape,
                                                       uint4* shared) {
  copy_together(shared, alphabet.digits, shape.table_bytes());
  __syncthreads();
  return reinterpret_cast<const Alphabet::Digits*>(shared);
}

/// Makes the items for the words' first keys. `shape` and `digits` are the alphabet's, or copies in
/// faster memory.
template <int Parts>
struct FirstKeys {
  using Number = typename block::Item<Parts>::Number;

  const Text& text;
  const Pointers& pointers;
  const Alphabet& alphabet;
  const Alphabet::Shape& shape = alphabet.shape;
  const Alphabet::Digits* digits = alphabet.digits;

  __device__ block::Item<Parts> operator()(u32 number) const {
    const jobs::Word word = text[number];
    return item(word, number, [&](u32 at) { return load_in_step(text, word, at); });
  }

  /// `load(at)` gives the word's bytes from `at` on. Only a string has to be padded.
  template <class Load>
  __device__ block::Item<Parts> item(jobs::Word word, u32 number, const Load& load) const {
    Number key = 0;
    u32 entries = 0;
    u32 bytes = 0;
    Vector vector;
#pragma unroll
    for (u32 quad = 0; quad < Alphabet::most_positions / 4; ++quad) {
      if (quad >= shape.quads) break;
      if (quad % 4 == 0) vector = load(4 * quad);
      bytes = vector.quad(quad % 4);
      u32 sum = 0;
#pragma unroll
      for (u32 i = 0; i < 4; ++i) {
        // One instruction picks the byte and doubles it.
        const u8* row = reinterpret_cast<const u8*>(digits[4 * quad + i]);
        const u32 entry = *reinterpret_cast<const u16*>(row + __dp4a(bytes, 2U << 8 * i, 0U));
        entries |= entry;
        sum += i < 3 ? entry * shape.weights[quad].inner[i] : entry;
      }
      key += static_cast<Number>(shape.weights[quad].whole) * sum;
    }

    const bool known = entries < Alphabet::missed;
    if (!known) key = key_up_to_miss(word, alphabet);
    const bool longer = known && goes_on(text, word, shape, bytes);
    return block::Item<Parts>::of(pointers.attach(2 * key + (longer ? 2 : known ? 1 : 0), number));
  }
};

}  // namespace lexrow::cuda
