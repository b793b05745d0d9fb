// Prefix doubling for the ties that are too large for a block. A round orders each tie by the next
// `window` bytes of its words, and the window doubles from round to round.
//
// The window is too wide for a key, so a word is compared with a pivot from its tie, and its key
// says where the two part and which chunk follows (see `PivotCode`). A word is read only up to that
// place, and the next round starts after it, so few bytes are read twice.
#include <bit>

#include "base/sample.hpp"
#include "cuda/launch.cuh"
#include "cuda/words/few_pairs.hpp"
#include "cuda/words/pivot_key.cuh"
#include "cuda/words/ties.hpp"

namespace lexrow::cuda {
namespace {

constexpr u32 threads = tuning::doubling_threads;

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

/// All words that stay together after the pivot leaves them tie again. So a block compares random
/// pairs from a huge tie, and takes the pivot from the pair that stays together longest.
__global__ __launch_bounds__(1024) void improve_pivots(Text text, LargeTie* ties, u32 window,
                                                       const u32* order) {
  __shared__ Atomic64 best;  // The match in the top half, and the candidate in the bottom.
  const LargeTie tie = ties[blockIdx.x];
  if (tie.size < tuning::huge_tie) return;
  if (threadIdx.x == 0) best = 0;
  __syncthreads();

  const u32 candidate = base::draw(tie.depth + threadIdx.x / 4 * 2, tie.size);
  const jobs::Word a = text[order[tie.place + candidate]];
  const jobs::Word b =
      text[order[tie.place + base::draw(tie.depth + threadIdx.x / 4 * 2 + 1, tie.size)]];
  // A team of lanes takes its long matches in turn, so most lanes only help.
  const u64 limit = threadIdx.x % 4 == 0 ? min(min(a.size, b.size) - tie.depth, u64{window}) : 0;
  const u64 match = match_length(text, a.bytes + tie.depth, b.bytes + tie.depth, limit);
  if (threadIdx.x % 4 == 0) atomicMax(&best, match << 32 | candidate);
  __syncthreads();
  if (threadIdx.x == 0) ties[blockIdx.x].pivot = static_cast<u32>(best);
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
  const u32 pivot = order[tie.place + tie.pivot];

  const u64 key = pivot_key(text, text[active ? word : pivot], text[pivot], tie.depth, code);
  if (active) {
    keys[slot] = u64{number} << 1 << (code.tie_shift() - 1) | key;
    words[slot] = word;
  }
  const bool differs = __syncthreads_or(key != key_of_pivot(code));
  if (threadIdx.x == 0 && differs) *any_differs = 1;
}

/// Returns the large ties that remain.
LargeTies doubling_round(const Text& text, const LargeTies& ties, u32 window, u32* order,
                         const Workspace& workspace) {
  const u32 tie_bits = std::bit_width(ties.count - 1);
  const PivotCode code(window, text.longest, tie_bits);
  // Few pairs are sorted without asking whether any differs, so their flag need not be cleared.
  const bool few = ties.words <= tuning::few_pairs;
  const auto any_differs = few ? workspace.take<u32>(1) : workspace.take_zeroed<u32>(1);
  KeyPointerPairs<u64> pairs(ties.words, workspace);
  // Short words have no room for many rounds, and a table of many ties has few huge ones.
  if (text.longest > tuning::longest_short_word &&
      ties.words / ties.count >= tuning::huge_tie / 8) {
    launch(workspace, improve_pivots, {ties.count, 1024}, text, ties.list.data(), window, order);
  }
  launch(workspace, compare_with_pivots, grid_for(ties.words, threads), text, ties.list.data(),
         ties.count, ties.words, code, order, pairs.keys.data(), pairs.words.data(),
         any_differs.data());

  const Origin origin{ties.list.data(), code};
  if (few) return block_sort_pairs(text, pairs, origin, order, workspace);
  if (workspace.fetch(any_differs.data()) == 0) return {};
  sort_pairs(pairs, {0, code.tie_shift() + tie_bits}, workspace);
  return settle_groups(text, pairs, 0, origin, order, workspace);
}

}  // namespace

unsigned double_prefixes(const Text& text, LargeTies ties, u32* order, const Workspace& workspace) {
  unsigned rounds = 0;
  for (u32 window = tuning::first_window; ties.count > 0; window = PivotCode::doubled(window)) {
    ties = doubling_round(text, ties, window, order, workspace);
    ++rounds;
  }
  return rounds;
}

}  // namespace lexrow::cuda
