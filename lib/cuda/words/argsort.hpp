// The word sort, as docs/algorithm.md describes it: an MSD sort of key-pointer pairs by the start
// of each word, then prefix doubling for the words that tie. The words never move.
#pragma once

#include "cuda/words/ties.hpp"

namespace lexrow::cuda {

/// How the first keys were sorted.
enum class Route { skipped, few_words, short_words, dictionary, msd };

/// The course that a sort took.
struct Course {
  Route route;
  unsigned rounds = 0;   ///< Of prefix doubling.
  Buffer<Mark> marks{};  ///< Of the first keys, where they came from an alphabet.
};

/// Writes the numbers of the listed words to `order`, in stable ascending order.
Course argsort(const Text& text, const WordList& words, u32* order, const Workspace& workspace);

}  // namespace lexrow::cuda
