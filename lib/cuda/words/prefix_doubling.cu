// Prefix doubling for the ties that are too large for a block. A round orders each tie by the next
// `window` bytes of its words, and the window doubles from round to round.
//
// The window is too wide for a key, so a word is compared with a pivot from its tie, and its key
// says where the two part and which chunk follows (see `PivotCode`). A word is read only up to that
// place, and the next round starts after it, so few bytes are read twice.
#include <bit>
#include <utility>

#include "base/sample.hpp"
#include "cuda/sort/msd_sort.cuh"
#include "cuda/words/few_pairs.hpp"
#include "cuda/words/pivot_key.cuh"
#include "cuda/words/word_leaves.cuh"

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

/// Few pairs are sorted by 64-bit keys.
struct ToPairs {
  u64* keys;
  u32* words;

  __device__ void operator()(u32 slot, u32 tie, const Parting& parting, const PivotCode& code,
                             u32 word) const {
    keys[slot] = parting.key(tie, code);
    words[slot] = word;
  }
};

struct ToItems {
  block::Item<4>* items;
  Pointers pointers;

  __device__ void operator()(u32 slot, u32 tie, const Parting& parting, const PivotCode& code,
                             u32 word) const {
    items[slot] = parting.item(tie, code, word, pointers);
  }
};

template <class Output>
__global__ __launch_bounds__(threads, 4) void compare_with_pivots(Text text, const LargeTie* ties,
                                                                  u32 tie_count, u32 count,
                                                                  PivotCode code, const u32* order,
                                                                  Output output, u32* any_differs) {
  const bool active = thread_index() < count;
  const u32 slot = min(thread_index(), u64{count} - 1);
  const u32 number = find_tie(ties, tie_count, slot);
  const LargeTie tie = ties[number];
  const u32 word = order[tie.place + (slot - tie.next_slot)];
  const u32 pivot = order[tie.place + tie.pivot];

  const Parting parting =
      part_from_pivot(text, text[active ? word : pivot], text[pivot], tie.depth, code.window);
  if (active) output(slot, number, parting, code, word);
  if (any_differs == nullptr) return;
  if (__syncthreads_or(!parting.is_equal(code)) && threadIdx.x == 0) *any_differs = 1;
}

/// Returns the large ties that remain.
LargeTies doubling_round(const Text& text, const WordList& words, const LargeTies& ties, u32 window,
                         u32* order, const Workspace& workspace) {
  // Short words have no room for many rounds, and a table of many ties has few huge ones.
  if (text.longest > tuning::longest_short_word && ties.words / ties.count >= tuning::huge_tie) {
    launch(workspace, improve_pivots, {ties.count, 1024}, text, ties.list.data(), window, order);
  }
  const Pointers pointers(text, words);
  const bool few = ties.words <= tuning::few_pairs;
  const PivotCode code(window, text.longest, std::bit_width(ties.count - 1),
                       few ? 64 : pointers.key_bits(4) + 1);
  const Origin origin{ties.list.data(), code};
  const auto compare = [&]<class Output>(const Output& output, u32* any_differs) {
    launch(workspace, compare_with_pivots<Output>, grid_for(ties.words, threads), text,
           ties.list.data(), ties.count, ties.words, code, order, output, any_differs);
  };
  if (few) {
    const KeyPointerPairs pairs(ties.words, workspace);
    compare(ToPairs{pairs.keys.data(), pairs.words.data()}, nullptr);
    return block_sort_pairs(text, pairs, origin, order, workspace);
  }

  auto items = workspace.take<block::Item<4>>(ties.words);
  const bool may_skip = ties.words >= tuning::least_checked_round;
  const auto any_differs = may_skip ? workspace.take_zeroed<u32>(1) : Buffer<u32>{};
  compare(ToItems{items.data(), pointers}, any_differs.data());
  if (may_skip && workspace.fetch(any_differs.data()) == 0) return {};
  // No batches, since the keys would not fit beside them.
  const sort::Budget budget{static_cast<u64>(words.count * tuning::item_bytes_per_word), false};
  auto leaves = sort::partition_stored(std::move(items), budget, workspace);
  const Buffer<Mark> marks = room_for_marks(ties.words, workspace);
  const auto keys = workspace.take<u64>(ties.words);
  sort_word_leaves(std::move(leaves), {pointers, origin, order, marks.data(), keys.data()},
                   workspace);
  return settle_ties(text, marks.data(), ties.words, keys.data(), origin, order, workspace);
}

}  // namespace

unsigned double_prefixes(const Text& text, const WordList& words, LargeTies ties, u32* order,
                         const Workspace& workspace) {
  unsigned rounds = 0;
  for (u32 window = tuning::first_window; ties.count > 0; window = PivotCode::doubled(window)) {
    ties = doubling_round(text, words, ties, window, order, workspace);
    ++rounds;
  }
  return rounds;
}

}  // namespace lexrow::cuda
