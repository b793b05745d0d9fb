// The one sort that every word goes through. Both kinds write `order` and return its large ties.
#pragma once

#include "cuda/words/survey.hpp"
#include "cuda/words/ties.hpp"

namespace lexrow::cuda {

/// For tables so small that a survey would cost more than it saves.
LargeTies sort_by_first_bytes(const Text& text, const Selection& words, u32* order,
                              const Workspace& workspace);

LargeTies sort_by_dense_keys(const Text& text, const Selection& words, const Plan& plan, u32* order,
                             const Workspace& workspace);

}  // namespace lexrow::cuda
