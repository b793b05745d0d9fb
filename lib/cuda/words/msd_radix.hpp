// The MSD radix sort's pass over the first, most significant chunk of every word. Later chunks are
// read only for the words that tie. Both functions write `order` and return its large ties.
#pragma once

#include "cuda/words/survey.hpp"
#include "cuda/words/ties.hpp"

namespace lexrow::cuda {

/// Skips the pass, for words whose first chunks would nearly all be the same.
LargeTies tie_all(const WordList& words, u32* order, const Workspace& workspace);

/// For words of one width up to 8 bytes, which are their own keys and leave no ties.
void radix_sort_short_words(const Text& text, const WordList& words, u32* order,
                            const Workspace& workspace);

LargeTies radix_sort_first_chunks(const Text& text, const WordList& words, Plan plan, u32* order,
                                  const Workspace& workspace);

}  // namespace lexrow::cuda
