// Blocks sort up to 32 tiles. Then each pair looks for its key in every tile, which gives both its
// place and the size of its tie.
#include <algorithm>
#include <span>

#include "cuda/words/few_pairs.hpp"
#include "cuda/words/pivot_key.cuh"
#include "cuda/words/tie_list.cuh"
#include "cuda/words/tiles.cuh"

namespace lexrow::cuda {
namespace {

struct FirstChunks {
  Text text;
  WordList words_to_sort;

  [[nodiscard]] __device__ u64 key(u32 i) const {
    const jobs::Word word = text[words_to_sort[i]];
    return Parting{0, load_vector(text, word, 0), word.size}.short_tail(7);
  }
  [[nodiscard]] __device__ u32 word(u32 i) const { return words_to_sort[i]; }
};

struct StoredPairs {
  const u64* keys;
  const u32* words;

  [[nodiscard]] __device__ u64 key(u32 i) const { return keys[i]; }
  [[nodiscard]] __device__ u32 word(u32 i) const { return words[i]; }
};

/// In the mailbox, so that the host needs no copy back.
struct TieReport {
  bool small_ties;
  /// The counter as each large tie left it, so the largest of these is its last value.
  LargeTieCounter counters[most_large_ties(tuning::few_pairs, tuning::small_tie_of_few) + 1];
};
static_assert(sizeof(TieReport) <= Workspace::mailbox_bytes);

struct Outputs {
  u32* order;
  u64* keys;       ///< By slot.
  TiedWord* tied;  ///< By slot.
  LargeTie* large;
  LargeTieCounter* counter;
  TieReport* report;
};

__device__ void settle(u64 key, u32 word, Standing standing, const Origin& origin,
                       const Outputs& out) {
  const u32 slot = standing.below + standing.equal_before;
  const bool tied = standing.equal > 1 && !is_complete(key);
  out.order[origin.place(slot, key)] = word;
  if (out.keys != nullptr) out.keys[slot] = key;
  out.tied[slot] = {};
  if (tied && standing.equal <= tuning::small_tie_of_few) {
    out.tied[slot] = {slot, static_cast<u16>(standing.equal_before),
                      static_cast<u16>(standing.equal)};
    if (standing.equal_before == 0) out.report->small_ties = true;
  } else if (tied && standing.equal_before == 0) {
    const LargeTieCounter counter =
        add_large_tie(out.large, out.counter, origin, slot, key, standing.equal);
    out.report->counters[counter >> 32] = counter;
  }
}

__global__ __launch_bounds__(1024) void place_pairs(Tiles tiles, Origin origin, Outputs out) {
  const u32 pair = blockIdx.x * warp_size + threadIdx.x;
  const u64 key = tiles.keys[min(pair, tiles.count - 1)];
  const u32 word = tiles.words[min(pair, tiles.count - 1)];
  const Standing standing = standing_in_all_tiles(tiles, pair, key);
  if (threadIdx.y == 0 && pair < tiles.count) settle(key, word, standing, origin, out);
}

/// `sorted_keys` may be the source's own, and is null where the origin needs none.
template <class Source>
LargeTies sort_few(const Text& text, const Source& source, u32 count, const Origin& origin,
                   u64* sorted_keys, u32* order, const Workspace& workspace) {
  const KeyPointerPairs tiled(count, workspace);
  const auto tied = workspace.take<TiedWord>(count);
  const auto counter = workspace.take<LargeTieCounter>(1);
  auto large = workspace.take<LargeTie>(most_large_ties(count, tuning::small_tie_of_few));
  auto* report = new (workspace.mailbox) TieReport;
  const std::span reported(report->counters, large.size() + 1);
  report->small_ties = false;
  std::ranges::fill(reported, 0);

  const Outputs out{order, sorted_keys, tied.data(), large.data(), counter.data(), report};
  const Tiles tiles =
      sort_in_tiles(source, tiled, std::as_writable_bytes(counter.span()), workspace);
  launch(workspace, place_pairs, tiles.ranking_grid(), tiles, origin, out);
  workspace.wait();

  const LargeTieCounter found = *std::max_element(reported.begin(), reported.end());
  if (report->small_ties) {
    finish_small_ties(text, tied.data(), count, tuning::small_tie_of_few, sorted_keys, origin,
                      order, workspace);
  }
  return listed_ties(std::move(large), found);
}

}  // namespace

LargeTies block_sort_first_chunks(const Text& text, const WordList& words, u32* order,
                                  const Workspace& workspace) {
  return sort_few(text, FirstChunks{text, words}, words.count, {}, nullptr, order, workspace);
}

LargeTies block_sort_pairs(const Text& text, const KeyPointerPairs& pairs, const Origin& origin,
                           u32* order, const Workspace& workspace) {
  return sort_few(text, StoredPairs{pairs.keys.data(), pairs.words.data()}, pairs.size(), origin,
                  pairs.keys.data(), order, workspace);
}

}  // namespace lexrow::cuda
