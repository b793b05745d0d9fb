#pragma once

#include "cuda/words/text.hpp"
#include "cuda/workspace.hpp"

namespace lexrow::cuda {

/// Packs the start of a word into a dense key: a mixed-radix number whose digit at each position
/// is the rank of the byte among those that a sample had there. 31 DNA letters fit one key, and
/// padding or any other constant byte costs nothing.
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
    u32 top_half_positions;  ///< The rest barely reach the top half of a spread key.
    u64 largest_key;

    /// Spreads keys over all 64 bits. It is odd, so that odd keys stay odd.
    [[nodiscard]] LEXROW_HOST_DEVICE u64 spread() const { return (~u64{0} / largest_key - 1) | 1; }
  };

  /// Twice the digit's value. A symbol that the sample missed has 1 less than the next one up.
  u64 terms[most_positions][pitch];
  Shape shape;
};

/// Evenly spread words, jittered so that a period in the table cannot hide anything.
struct Sample {
  Selection words;
  u32 count;
};

Buffer<Alphabet> guess_alphabet(const Text& text, const Sample& sample, const Workspace& workspace);

}  // namespace lexrow::cuda
