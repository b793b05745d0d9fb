// The word sort, as docs/algorithm.md describes it: an MSD radix sort of key-pointer pairs by each
// word's first 8-byte chunk, then prefix doubling for the words that tie. The words never move.
#pragma once

#include "cuda/words/text.hpp"
#include "cuda/workspace.hpp"

namespace lexrow::cuda {

/// How the first chunks were sorted.
enum class FirstSort {
  blocks,
  short_words,
  partition,
  radix,
  modelled_radix,
  skipped,
  dictionary,
  radix_after_dictionary
};

/// The course that a sort took.
struct Course {
  FirstSort first_sort;
  unsigned rounds;  ///< Of prefix doubling.
};

/// Writes the numbers of the listed words to `order`, in stable ascending order.
Course argsort(const Text& text, const WordList& words, u32* order, const Workspace& workspace);

}  // namespace lexrow::cuda
