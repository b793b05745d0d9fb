#include "cuda/sort/plan.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "cuda/sort/tuning.hpp"

namespace lexrow::cuda::sort {
namespace {

/// The ways of each level, for at least this many leaves.
std::vector<u32> choose_ways(u32 leaves, const Workspace& workspace) {
  // The splitters of the most ways do not fit beside a tile in the 64 KiB of sm_75.
  const bool roomy = workspace.shared_bytes > 64 << 10;
  if (leaves <= (roomy ? tuning::most_ways : tuning::most_early_ways)) return {leaves};
  const u32 groups = divide_up(leaves, tuning::last_ways);
  const u32 first = divide_up(groups, tuning::most_early_ways);
  const u32 second = divide_up(groups, first);
  const u32 last = divide_up(leaves, u64{first} * second);
  if (first == 1) return {second, last};
  return {first, second, last};
}

/// A bucket between every n-th of a sorted sample has a size with a gamma distribution. About one
/// in 10^8 exceeds its mean by more than this factor.
double headroom(double n) { return 1 + 5.3 / std::sqrt(n) + 12 / n; }

}  // namespace

Levels::Levels(u32 count, u32 parts, Budget budget, u64 held, const Workspace& workspace) {
  const tuning::LeafSize leaf =
      count <= tuning::most_in_small_leaves ? tuning::small_leaves : tuning::usual_leaves;
  samples_each = leaf.samples;
  const auto typical = static_cast<u32>(tuning::leaf_tiles[parts - 1].size() * leaf.fill);
  const std::vector<u32> all_ways =
      choose_ways(std::max<u32>(divide_up(count, typical), 2), workspace);
  u32 leaves_each = 1;
  for (const u32 ways : all_ways) leaves_each *= ways;

  // Splitters and counters take less than a 32nd of what the items do.
  const u64 available = workspace.scratch.available() / (4 * parts) + held;
  const u64 affordable =
      std::min(budget.bytes / (4 * parts), available - std::min<u64>(available, count / 32));
  u32 groups = 1;
  for (const u32 ways : all_ways) {
    leaves_each /= ways;
    const u64 buckets = u64{groups} * ways;
    const u64 room = round_up(headroom(1.0 * samples_each * leaves_each) * count / buckets, 32);
    const u64 beside = std::max<u64>(held, leaves_each > 1 ? count : 0);
    const u64 most =
        std::min<u64>(affordable - std::min(beside, affordable), std::numeric_limits<u32>::max());
    // A bucket that overflows may spill up to a tile past its end.
    const u64 spill = tuning::partition_tiles[parts - 1].size();
    const u64 fitting_groups = most >= count + spill ? (most - spill) / (ways * room) : 0;
    const bool may_batch = budget.batches && leaves_each == 1 && count >= tuning::least_batched;

    Level level{groups, ways, leaves_each, 0, count, groups};
    if (fitting_groups >= (may_batch ? 1 : groups)) {
      level.batch = divide_up(groups, divide_up(groups, fitting_groups));
      level.room = room;
      level.capacity = std::max<u64>(u64{level.batch} * ways * room + spill, count);
    }
    levels.push_back(level);
    held = level.capacity;
    groups *= ways;
  }
}

}  // namespace lexrow::cuda::sort
