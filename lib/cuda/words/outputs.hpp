// Turns the ascending order into what the caller asked for.
#pragma once

#include "cuda/words/ties.hpp"

namespace lexrow::cuda {

/// The finished order, read in the caller's direction.
struct Ranking {
  const u32* order;
  u32 count;
  bool descending;
  const Mark* marks;  ///< Of the first sort, in ascending order. Null if it left none.

  LEXROW_HOST_DEVICE u32 operator[](u64 i) const { return order[descending ? count - 1 - i : i]; }
};

void write_order(const Ranking& ranking, jobs::Indices order, const Workspace& workspace);

void permute_offsets(const Ranking& ranking, jobs::Indices offsets, const Workspace& workspace);

/// Writes those of the job's `first`, `counts` and `ranks` that it has. Returns the number of
/// distinct words. Waits for the stream.
u64 write_distinct(const Text& text, const Ranking& ranking, const jobs::WordJob& job,
                   const Workspace& workspace);

}  // namespace lexrow::cuda
