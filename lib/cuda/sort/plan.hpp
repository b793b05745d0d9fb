// How many partitions the MSD sort makes, and how they lay out their buckets.
#pragma once

#include <vector>

#include "base/sample.hpp"
#include "cuda/workspace.hpp"

namespace lexrow::cuda::sort {

/// What a sort did besides the expected, as bits of `Workspace::trace`.
struct Path {
  static constexpr u32 repeated = 1;   ///< A bucket overflowed, so a partition ran again.
  static constexpr u32 merged = 2;     ///< A leaf was too uneven for interpolation.
  static constexpr u32 in_pieces = 4;  ///< A leaf was too large for its block.
};

/// The scratch that a sort may spend on items. With less, it still takes two copies of them.
struct Budget {
  u64 bytes;
  bool batches;  ///< Whether all of it may still be held when the leaves are sorted.
};

/// One partition. It divides each bucket of the level before it, its *groups*, `ways` ways.
struct Level {
  u32 groups;
  u32 ways;
  u32 leaves_each;  ///< The leaves that a bucket will be divided into.
  u32 room;         ///< For each bucket, in items. With 0, the items are counted first.
  u64 capacity;     ///< For all buckets of a batch.
  u32 batch;  ///< The groups that are divided at a time. Only a last level has fewer than all.

  [[nodiscard]] u32 buckets() const { return groups * ways; }

  /// Three for each bucket, and one for each batch.
  [[nodiscard]] u64 counters() const { return 3 * u64{buckets()} + divide_up(groups, batch); }
};

struct Levels {
  std::vector<Level> levels;
  u32 samples_each = 0;  ///< For each leaf.

  /// Buckets get spare room where the budget allows it. `held` items already lie in scratch.
  Levels(u32 count, u32 parts, Budget budget, u64 held, const Workspace& workspace);

  [[nodiscard]] u32 leaves() const { return levels.back().buckets(); }
  [[nodiscard]] base::Sample sample(u32 count, const Workspace& workspace) const {
    return {u64{leaves()} * samples_each, count, workspace.seed};
  }
};

}  // namespace lexrow::cuda::sort
