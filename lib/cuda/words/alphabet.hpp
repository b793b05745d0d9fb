#pragma once

#include "base/sample.hpp"
#include "cuda/words/text.hpp"
#include "cuda/workspace.hpp"

namespace lexrow::cuda {

/// Packs the start of a word into its first chunk: a mixed-radix number whose digit at each
/// position is the rank of the byte among those that a sample had there. 31 DNA letters fit one
/// key, and padding or any other constant byte costs nothing.
///
/// A word that the digits spell in full gets an odd key. The even keys are the gaps in between, for
/// words that go on or hold a byte that the sample missed. So a wrong guess only costs a tie.
struct Alphabet {
  static constexpr u32 most_positions = 64;
  static constexpr u32 end_of_word = 256;  ///< A symbol below every byte.
  static constexpr u32 symbols = 257;
  static constexpr u32 pitch = 272;  ///< Whole cache lines.

  struct Shape {
    u32 positions;
    u32 top_half_positions;  ///< The positions that decide the top 32 bits of a spread key.
    u64 largest_key;

    /// Spreads keys over all 64 bits. It is odd, so that odd keys stay odd.
    [[nodiscard]] LEXROW_HOST_DEVICE u64 spread() const { return (~u64{0} / largest_key - 1) | 1; }
  };

  /// What a symbol adds to the key: twice its digit times the weight of its position. A symbol
  /// that the sample missed adds 1 less than the next symbol above it, and is known by being odd.
  u64 terms[most_positions][pitch];
  Shape shape;
};

struct WordSample {
  WordList words;
  u32 count;

  LEXROW_HOST_DEVICE u32 operator[](u32 i) const {
    return words[base::Sample{count, words.count}[i]];
  }
};

Buffer<Alphabet> guess_alphabet(const Text& text, const WordSample& sample,
                                const Workspace& workspace);

}  // namespace lexrow::cuda
