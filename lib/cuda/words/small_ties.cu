// Prefix doubling for small ties, which runs to the end without leaving the block.
//
// Each thread keeps one word. The word's seat is its position among the block's words in the order
// known so far, so a tie is a run of seats. Seats change from round to round, and threads do not.
#include "cuda/launch.cuh"
#include "cuda/words/pivot_key.cuh"
#include "cuda/words/ties.hpp"
#include "cuda/words/tuning.hpp"

namespace lexrow::cuda {
namespace {

constexpr u32 threads = tuning::small_tie_threads;

/// A block takes the ties that start in this many entries of the list, wherever they end.
constexpr u32 entries_per_block = threads - tuning::small_tie;

__global__ __launch_bounds__(threads, 2) void finish_kernel(Text text, const TiedWord* tied,
                                                            u32 count, const u64* round_keys,
                                                            Origin origin, u32* order) {
  __shared__ u64 keys[threads];
  __shared__ u32 pivots[threads];  // At the first seat of each tie.

  // 1. Take a word from the list. It is open, or still to be sorted, if its tie is this block's.
  const u64 entry = u64{blockIdx.x} * entries_per_block + threadIdx.x;
  const TiedWord start = entry < count ? tied[entry] : TiedWord{};
  u32 seat = threadIdx.x;
  u32 begin = seat - start.rank;
  u32 size = start.size;
  bool open = size > 0 && begin < entries_per_block;

  // 2. Find the word, its place in the order, and the bytes that its tie is known to share.
  u32 word = 0;
  u32 place_of_seat_0 = 0;
  u64 depth = 0;
  if (open) {
    const u64 key = origin.ties != nullptr ? round_keys[start.slot] : 0;
    place_of_seat_0 = origin.place(start.slot, key) - seat;
    depth = origin.depth(key);
    word = order[place_of_seat_0 + seat];
  }

  for (u32 window = tuning::first_window;; window = PivotCode::doubled(window)) {
    // 3. The middle word of each tie becomes its pivot. The block ends when no word is open.
    if (open && seat == begin + size / 2) pivots[begin] = word;
    if (!__syncthreads_or(open)) return;

    // 4. Make a key from where the word parts from the pivot. Idle lanes help with long matches.
    const PivotCode code(window, text.longest, 0);
    const u64 key = pivot_key(text, open ? text[word] : jobs::Word{},
                              open ? text[pivots[begin]] : jobs::Word{}, open ? depth : 0, code);
    if (open) keys[seat] = key;
    __syncthreads();
    if (!open) continue;

    // 5. Rank the key by counting the smaller and the equal keys of its tie.
    u32 below = 0;
    u32 equal = 0;
    u32 equal_before = 0;
    for (u32 other = begin; other < begin + size; ++other) {
      below += keys[other] < key;
      equal += keys[other] == key;
      equal_before += keys[other] == key && other < seat;
    }

    // 6. The equal keys form a new tie. A word is done if it is alone there, or read to its end.
    begin += below;
    seat = begin + equal_before;
    size = equal;
    depth += code.advance(key);
    open = size > 1 && !is_complete(key);
    if (!open) order[place_of_seat_0 + seat] = word;
  }
}

}  // namespace

void finish_small_ties(const Text& text, const TiedWord* tied, u32 count, const u64* keys,
                       const Origin& origin, u32* order, const Workspace& workspace) {
  launch(workspace, finish_kernel, {divide_up(count, entries_per_block), threads}, text, tied,
         count, keys, origin, order);
}

}  // namespace lexrow::cuda
