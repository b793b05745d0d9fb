// Sorts small ties to the end without leaving the block. Each thread keeps one word. In every step
// it compares the word with its tie's pivot, and counts the keys of the tie that are below its own.
#include "cuda/launch.cuh"
#include "cuda/tuning.hpp"
#include "cuda/words/pivot_key.cuh"
#include "cuda/words/ties.hpp"

namespace lexrow::cuda {
namespace {

constexpr u32 threads = 512;

/// A block takes the ties that start in this many entries of the list, wherever they end.
constexpr u32 entries_per_block = threads - tuning::small_tie;

__global__ __launch_bounds__(threads, 2) void finish_kernel(Text text, const TiedWord* tied,
                                                            u32 count, const u64* round_keys,
                                                            Origin origin, u32* order) {
  __shared__ u64 keys[threads];
  __shared__ u32 pivots[threads];  // At the first seat of each tie.

  const u64 entry = u64{blockIdx.x} * entries_per_block + threadIdx.x;
  const TiedWord start = entry < count ? tied[entry] : TiedWord{};
  u32 seat = threadIdx.x;
  u32 begin = seat - start.rank;
  u32 size = start.size;
  bool open = size > 0 && begin < entries_per_block;

  u32 word = 0;
  u32 place_of_seat_0 = 0;
  u64 depth = 0;
  if (open) {
    const u64 key = origin.ties != nullptr ? round_keys[start.slot] : 0;
    place_of_seat_0 = origin.place(start.slot, key) - seat;
    depth = origin.depth(key);
    word = order[place_of_seat_0 + seat];
  }

  for (u32 window = tuning::first_window;; window = PivotCode::next_window(window)) {
    if (open && seat == begin + size / 2) pivots[begin] = word;
    if (!__syncthreads_or(open)) return;

    const PivotCode code(window, text.longest, 0);
    const u64 key = pivot_key(text, open ? text[word] : core::Word{},
                              open ? text[pivots[begin]] : core::Word{}, open ? depth : 0, code);
    if (open) keys[seat] = key;
    __syncthreads();
    if (!open) continue;

    u32 below = 0;
    u32 equal = 0;
    u32 equal_before = 0;
    for (u32 other = begin; other < begin + size; ++other) {
      below += keys[other] < key;
      equal += keys[other] == key;
      equal_before += keys[other] == key && other < seat;
    }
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
