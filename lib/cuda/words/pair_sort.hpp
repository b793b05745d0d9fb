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

/// A stable sort by at least the given bits of the keys.
void sort_pairs(Pairs<u32>& pairs, BitRange bits, const Workspace& workspace);
void sort_pairs(Pairs<u64>& pairs, BitRange bits, const Workspace& workspace);

}  // namespace lexrow::cuda
