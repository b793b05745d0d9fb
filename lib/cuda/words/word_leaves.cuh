#pragma once

#include "cuda/sort/buckets.cuh"
#include "cuda/words/ties.hpp"

namespace lexrow::cuda {

/// Where sorted words go.
struct WordOutputs {
  Pointers pointers;
  Origin origin;
  u32* order;
  Mark* marks;  ///< By slot.
  u64* keys;    ///< By slot, their top 64 bits. Only a later round has them.
};

template <int Parts>
void sort_word_leaves(sort::Leaves<Parts> leaves, const WordOutputs& outputs,
                      const Workspace& workspace);

}  // namespace lexrow::cuda
