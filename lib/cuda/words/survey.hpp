#pragma once

#include "cuda/words/alphabet.hpp"
#include "cuda/words/context_model.hpp"
#include "cuda/words/key_pointer_pairs.hpp"

namespace lexrow::cuda {

/// What a sample says about the best way to sort a table. Any plan gives the same order.
struct Plan {
  Buffer<Alphabet> alphabet;
  u32 positions = 0;
  ContextModel model;  ///< Where there is one, it takes the alphabet's place.

  /// The first sort's key is the first chunk times `scale`, or the top half of that.
  u64 scale = 1;
  bool top_half = false;
  bool fits_32_bits = false;
  BitRange sorted_bits;

  double cost = 0;  ///< Of the first sort and its ties, in radix passes.
  bool keys_all_tie = false;
  bool try_dictionary = false;
  bool try_model = false;
};

/// A plan that suits any table, and needs no wait: sort by all that a key holds.
Plan plan_whole_keys(const Text& text, const WordList& words, const Workspace& workspace);

/// Waits for the stream.
Plan survey(const Text& text, const WordList& words, const Workspace& workspace);

/// A plan with a context model, or the given one if that costs no more. Waits for the stream.
Plan try_context_model(Plan plan, const Text& text, const WordList& words,
                       const Workspace& workspace);

}  // namespace lexrow::cuda
