#pragma once

#include "base/sample.hpp"
#include "cuda/words/text.hpp"
#include "cuda/workspace.hpp"

namespace lexrow::cuda {

/// Packs the start of a word, padded with zeros, into its first key: a mixed-radix number whose
/// digit at each position is the rank of the byte among those that a sample had there. 31 DNA
/// letters fit 8 bytes, and padding or any other constant byte costs nothing.
///
/// A key is *complete* if its digits spell the whole word. Just below each complete key lies an
/// incomplete one, for words that go on or hold a byte that the sample missed. So a wrong guess
/// only costs a tie.
struct Alphabet {
  static constexpr u32 most_positions = 64;
  static constexpr u32 symbols = 256;
  /// Marks the digit of a byte that the sample missed, which is that of the next byte above it.
  static constexpr u16 missed = 0x8000;

  using Digits = u16[symbols];

  /// For four positions. A digit's weight is its inner one times that of the whole quad.
  struct Weights {
    u32 inner[4];
    __uint128_t whole;
  };

  struct Shape {
    Weights weights[most_positions / 4];
    u32 exact;  ///< Positions with a digit for each byte. One more may share out the bits left.
    u32 quads;  ///< Their positions past that one have a radix of 1.
    u32 bits;   ///< Of the largest key.

    [[nodiscard]] LEXROW_HOST_DEVICE u32 table_bytes() const { return 4 * quads * sizeof(Digits); }
  };

  Digits digits[most_positions];
  Shape shape;
};

/// The parts of a word's item.
constexpr u32 fewest_parts = 2;
constexpr u32 most_parts = 4;

struct WordSample {
  WordList words;
  u32 count;

  LEXROW_HOST_DEVICE u32 operator[](u32 i) const {
    return words[base::Sample{count, words.count}[i]];
  }
};

/// One for each width of item, from the widest down, up to `count` of them.
Buffer<Alphabet> guess_alphabets(const Text& text, const WordSample& sample, u32 count,
                                 const Workspace& workspace);

}  // namespace lexrow::cuda
