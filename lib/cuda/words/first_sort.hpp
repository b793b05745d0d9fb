// The first step for a large table. Both kinds write `order` and return its large ties.
#pragma once

#include "cuda/words/survey.hpp"
#include "cuda/words/ties.hpp"

namespace lexrow::cuda {

/// For words whose keys would nearly all be the same.
LargeTies tie_all(const Selection& words, u32* order, const Workspace& workspace);

LargeTies sort_by_dense_keys(const Text& text, const Selection& words, const Plan& plan, u32* order,
                             const Workspace& workspace);

}  // namespace lexrow::cuda
