#pragma once

#include "cuda/words/text.hpp"
#include "cuda/workspace.hpp"

namespace lexrow::cuda {

/// Writes the order of a large table whose words rise already, in one pass over them. For any
/// other it returns false, as a rule after reading a few.
bool order_as_it_stands(const Text& text, const WordList& words, u32* order,
                        const Workspace& workspace);

}  // namespace lexrow::cuda
