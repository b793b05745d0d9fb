#pragma once

#include "cuda/workspace.hpp"

namespace lexrow::cuda {

/// All that the sorts move: a key and the number of its word.
template <class Key>
struct Pairs {
  Buffer<Key> keys;
  Buffer<u32> words;

  Pairs(u32 count, const Workspace& workspace)
      : keys(workspace.take<Key>(count)), words(workspace.take<u32>(count)) {}

  [[nodiscard]] u32 size() const { return keys.size(); }
};

struct BitRange {
  u32 begin = 0;
  u32 end = 0;  ///< Keys have no bit set from here on.
};

/// A stable radix sort by the given bits of the keys.
template <class Key>
void sort_pairs(Pairs<Key>& pairs, BitRange bits, const Workspace& workspace);

/// The same where only the sorted words are wanted.
void sort_into_order(Pairs<u32> pairs, BitRange bits, u32* order, const Workspace& workspace);

}  // namespace lexrow::cuda
