#pragma once

#include <optional>

#include "cuda/words/alphabet.hpp"

namespace lexrow::cuda {

/// What a sample says about the best way to sort a table. Any answer gives the same order.
struct Survey {
  Buffer<Alphabet> alphabets;
  std::optional<Alphabet::Shape> shape{};  ///< Of the alphabet for `parts`.
  u32 parts = most_parts;                  ///< Of the first sort's items.
  bool keys_all_tie = false;
  bool try_dictionary = false;
};

/// Waits for the stream, unless the table is so small that it gets an alphabet alone.
Survey survey(const Text& text, const WordList& words, const Workspace& workspace);

}  // namespace lexrow::cuda
