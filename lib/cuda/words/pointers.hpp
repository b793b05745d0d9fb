#pragma once

#include <algorithm>
#include <bit>

#include "cuda/words/text.hpp"

namespace lexrow::cuda {

/// A word's item is its key-pointer pair as one integer. From the top, it holds the key, a bit that
/// says whether the key is complete, the pointer, and `shift` zeros. The last three lie in its
/// bottom 64 bits. Pointers count the words in the order that equal ones keep.
struct Pointers {
  u32 last;  ///< The table's last word.
  bool backwards;
  u32 bits;
  u32 shift = 0;

  Pointers(const Text& text, const WordList& words)
      : last(text.table.count - 1), backwards(words.backwards), bits(std::bit_width(last)) {}

  [[nodiscard]] LEXROW_HOST_DEVICE u32 key_bits(u32 parts) const { return 32 * parts - 1 - bits; }

  /// Moves the pointers up to keys that leave room, so that the copies of a word spread evenly
  /// over the range between two keys, as the interpolation sort likes it.
  void close_up(u32 parts, u32 used_key_bits) {
    shift = std::min(key_bits(parts) - std::min(used_key_bits, key_bits(parts)), 62 - bits);
  }

  /// The item for a key that ends with its bit for being complete.
  template <class Number>
  [[nodiscard]] LEXROW_HOST_DEVICE Number attach(Number key, u32 word) const {
    return key << ((shift + bits) % 64) | u64{backwards ? last - word : word} << shift;
  }

  [[nodiscard]] LEXROW_HOST_DEVICE u32 word(u64 bottom) const {
    const u32 pointer = bottom >> shift & ((u64{1} << bits) - 1);
    return backwards ? last - pointer : pointer;
  }

  /// What is left of the bottom 64 bits without the pointer. It is odd if the key is complete.
  [[nodiscard]] LEXROW_HOST_DEVICE u64 detach(u64 bottom) const { return bottom >> (shift + bits); }
};

}  // namespace lexrow::cuda
