// Up to `tuning::few_pairs` pairs are bound by launches, and a radix sort would take a dozen. These
// take two. Both write `order`, finish the small ties and return the large ones, after a wait.
#pragma once

#include "cuda/words/ties.hpp"

namespace lexrow::cuda {

/// The first sort of a table so small that a survey would cost more than it saves.
LargeTies sort_by_first_bytes(const Text& text, const Selection& words, u32* order,
                              const Workspace& workspace);

/// The sort of a later round. It sorts the keys alone.
LargeTies sort_few_pairs(const Text& text, const Pairs<u64>& pairs, const Origin& origin,
                         u32* order, const Workspace& workspace);

}  // namespace lexrow::cuda
