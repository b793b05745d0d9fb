// Up to `tuning::few_pairs` pairs are bound by launches, and a radix sort would take a dozen. These
// take two. Both write `order`, finish the small ties and return the large ones, after a wait.
#pragma once

#include "cuda/words/key_pointer_pairs.hpp"
#include "cuda/words/ties.hpp"

namespace lexrow::cuda {

/// For a table so small that a survey would cost more than it saves.
LargeTies block_sort_first_chunks(const Text& text, const WordList& words, u32* order,
                                  const Workspace& workspace);

/// For a round of doubling. It leaves the keys of `pairs` sorted, but not their pointers.
LargeTies block_sort_pairs(const Text& text, const KeyPointerPairs& pairs, const Origin& origin,
                           u32* order, const Workspace& workspace);

}  // namespace lexrow::cuda
