#pragma once

#include "cuda/workspace.hpp"

namespace lexrow::cuda {

/// All that a sort of few words moves. The pointer is the word's number, from which any layout of
/// table finds its bytes. Keys and pointers lie in separate arrays, so that a warp reads either in
/// one piece.
struct KeyPointerPairs {
  Buffer<u64> keys;
  Buffer<u32> words;

  KeyPointerPairs(u32 count, const Workspace& workspace)
      : keys(workspace.take<u64>(count)), words(workspace.take<u32>(count)) {}

  [[nodiscard]] u32 size() const { return keys.size(); }
};

}  // namespace lexrow::cuda
