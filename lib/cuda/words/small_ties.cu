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
constexpr u32 blocks = resident_blocks(threads, tuning::small_tie_blocks);

/// A block takes the ties that start in its entries of the list, wherever they end.
__global__ __launch_bounds__(threads, blocks) void finish_kernel(Text text, const TiedWord* tied,
                                                                 u32 count, u32 entries_per_block,
                                                                 const u64* round_keys,
                                                                 Origin origin, u32* order) {
  __shared__ u64 keys[threads];
  __shared__ u32 pivots[threads];  // At the first seat of each tie.
  __shared__ u64 shares[threads];  // There too: a byte for each warp, with its words of that tie.
  static_assert(tuning::small_tie_of_few / warp_size + 1 < sizeof(u64));

  // 1. Take a word from the list. It is open, or still to be sorted, if its tie is this block's.
  const u64 entry = u64{blockIdx.x} * entries_per_block + threadIdx.x;
  const TiedWord start = entry < count ? tied[entry] : TiedWord{};
  u32 seat = threadIdx.x;
  u32 begin = seat - start.rank;
  u32 size = start.size;
  bool open = size > 0 && begin < entries_per_block;
  const u32 earlier_warps = threadIdx.x / warp_size - begin / warp_size;  // Of the first tie.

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
    const PivotCode code(window, text.longest);
    const u32 lanes = __ballot_sync(all_lanes, open);
    u64 key = 0;
    if (lanes != 0) {
      key =
          part_from_pivot(text, open ? text[word] : jobs::Word{},
                          open ? text[pivots[begin]] : jobs::Word{}, open ? depth : 0, code.window)
              .key(0, code);
    }
    if (open) {
      keys[seat] = key;
      shares[seat] = 0;
    }
    __syncthreads();

    // 5. Equal keys form a new tie, which begins after the smaller keys of the old one.
    u32 peers = 0;
    if (open) {
      u32 below = 0;
#pragma unroll 4
      for (u32 other = begin; other < begin + size; ++other) below += keys[other] < key;
      begin += below;
      peers = __match_any_sync(lanes, begin);
      if (lane_index() + 1 == __ffs(peers)) {
        reinterpret_cast<u8*>(&shares[begin])[earlier_warps] = __popc(peers);
      }
    }
    __syncthreads();
    if (!open) continue;

    // 6. Its words keep the order of their threads. A word is done if it is alone there, or read
    // to its end.
    const u64 sums = shares[begin] * 0x0101010101010101;
    const u32 in_earlier_warps = static_cast<u8>(sums << 8 >> 8 * earlier_warps);
    seat = begin + in_earlier_warps + __popc(peers & ((1U << lane_index()) - 1));
    size = sums >> 56;
    depth += code.advance(key);
    open = size > 1 && !is_complete(key);
    if (!open) order[place_of_seat_0 + seat] = word;
  }
}

}  // namespace

void finish_small_ties(const Text& text, const TiedWord* tied, u32 count, u32 largest,
                       const u64* keys, const Origin& origin, u32* order,
                       const Workspace& workspace) {
  const u32 entries_per_block = threads - largest;
  launch(workspace, finish_kernel, {divide_up(count, entries_per_block), threads}, text, tied,
         count, entries_per_block, keys, origin, order);
}

}  // namespace lexrow::cuda
