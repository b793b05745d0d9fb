// The MSD sort of every word's first key. Later bytes are read only for the words that tie.
#pragma once

#include "cuda/words/survey.hpp"
#include "cuda/words/ties.hpp"

namespace lexrow::cuda {

/// Writes `order`, and returns its marks.
Buffer<Mark> sort_first_keys(const Text& text, const WordList& words, const Survey& survey,
                             u32* order, const Workspace& workspace);

/// Skips that sort, for words whose first keys would nearly all be the same.
LargeTies tie_all(const WordList& words, u32* order, const Workspace& workspace);

}  // namespace lexrow::cuda
