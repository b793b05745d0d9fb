// One round over the ties that are too large for a block. A word is read only up to its first
// difference from the pivot, and the next round starts after it, so few bytes are read twice.
#include <bit>

#include "cuda/launch.cuh"
#include "cuda/words/few_pairs.hpp"
#include "cuda/words/pivot_key.cuh"
#include "cuda/words/ties.hpp"

namespace lexrow::cuda {
namespace {

constexpr u32 threads = 256;

/// The tie that holds `slot`. The warp searches together for its first lane's, and since a tie is
/// larger than a warp, every lane's is that one or the next.
__device__ u32 find_tie(const LargeTie* ties, u32 count, u32 slot) {
  static_assert(tuning::small_tie >= warp_size);
  const u32 first_slot = __shfl_sync(all_lanes, slot, 0);
  u32 tie = 0;
  for (u32 step = 1U << (31 - __clz(count)) / 5 * 5; step > 0; step /= warp_size) {
    const u32 probe = tie + lane_index() * step;
    const bool reached = probe < count && ties[probe].next_slot <= first_slot;
    tie += (__popc(__ballot_sync(all_lanes, reached)) - 1) * step;
  }
  return slot - ties[tie].next_slot < ties[tie].size ? tie : tie + 1;
}

__global__ __launch_bounds__(threads, 4) void compare_with_pivots(Text text, const LargeTie* ties,
                                                                  u32 tie_count, u32 count,
                                                                  PivotCode code, const u32* order,
                                                                  u64* keys, u32* words,
                                                                  u32* any_differs) {
  const bool active = thread_index() < count;
  const u32 slot = min(thread_index(), u64{count} - 1);
  const u32 number = find_tie(ties, tie_count, slot);
  const LargeTie tie = ties[number];
  const u32 word = order[tie.place + (slot - tie.next_slot)];
  const u32 pivot = order[tie.place + static_cast<u32>(mix(tie.depth + tie.size)) % tie.size];

  const u64 key = pivot_key(text, text[active ? word : pivot], text[pivot], tie.depth, code);
  if (active) {
    keys[slot] = u64{number} << 1 << (code.tie_shift() - 1) | key;
    words[slot] = word;
  }
  const bool differs = __syncthreads_or(key != key_of_pivot(code));
  if (threadIdx.x == 0 && differs) *any_differs = 1;
}

}  // namespace

LargeTies split_large_ties(const Text& text, const LargeTies& ties, u32 window, u32* order,
                           const Workspace& workspace) {
  const u32 tie_bits = std::bit_width(ties.count - 1);
  const PivotCode code(window, text.longest, tie_bits);
  const auto any_differs = workspace.take_zeroed<u32>(1);
  Pairs<u64> pairs(ties.words, workspace);
  launch(workspace, compare_with_pivots, grid_for(ties.words, threads), text, ties.list.data(),
         ties.count, ties.words, code, order, pairs.keys.data(), pairs.words.data(),
         any_differs.data());

  const Origin origin{ties.list.data(), code};
  if (ties.words <= tuning::few_pairs) return sort_few_pairs(text, pairs, origin, order, workspace);
  if (workspace.fetch(any_differs.data()) == 0) return {};
  sort_pairs(pairs, {0, code.tie_shift() + tie_bits}, workspace);
  return settle_groups(text, pairs, 0, origin, order, workspace);
}

}  // namespace lexrow::cuda
