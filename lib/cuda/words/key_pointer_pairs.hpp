#pragma once

#include "cuda/workspace.hpp"

namespace lexrow::cuda {

/// All that the sorts move. The pointer is the word's number, from which any layout of table finds
/// its bytes. Keys and pointers lie in separate arrays, so that a warp reads either in one piece.
template <class Key>
struct KeyPointerPairs {
  Buffer<Key> keys;
  Buffer<u32> words;

  KeyPointerPairs(u32 count, const Workspace& workspace)
      : keys(workspace.take<Key>(count)), words(workspace.take<u32>(count)) {}

  [[nodiscard]] u32 size() const { return keys.size(); }
};

struct BitRange {
  u32 begin = 0;
  u32 end = 0;  ///< Keys have no bit set from here on.
};

/// A stable sort by at least the given bits of the keys. Returns the lowest bit that it sorted by.
template <class Key>
u32 sort_pairs(KeyPointerPairs<Key>& pairs, BitRange bits, const Workspace& workspace);

/// Where `sort_into_order` expects the pointers. Each radix pass moves them to the other of these
/// two arrays, and the last pass should leave them in `order`.
template <class Key>
u32* unsorted_words(const KeyPointerPairs<Key>& pairs, BitRange bits, u32* order) {
  return divide_up(bits.end - bits.begin, 8) % 2 == 0 ? order : pairs.words.data();
}

/// A radix sort where only the sorted words are wanted.
template <class Key>
void sort_into_order(KeyPointerPairs<Key> pairs, BitRange bits, u32* order,
                     const Workspace& workspace);

}  // namespace lexrow::cuda
