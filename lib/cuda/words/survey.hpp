#pragma once

#include "cuda/words/alphabet.hpp"
#include "cuda/words/pair_sort.hpp"

namespace lexrow::cuda {

/// What a sample says about the best way to sort a table. Any plan gives the same order.
struct Plan {
  Buffer<Alphabet> alphabet;
  u32 positions = 0;

  /// The first sort's key is the dense key times `scale`, or the top half of that.
  u64 scale = 1;
  bool top_half = false;
  bool fits_32_bits = false;
  BitRange sorted_bits;

  bool keys_all_tie = false;
  bool try_dictionary = false;
};

/// Waits for the stream.
Plan survey(const Text& text, const Selection& words, const Workspace& workspace);

}  // namespace lexrow::cuda
