// A tie is a run of places in the order whose words no sort has told apart yet.
#pragma once

#include "cuda/words/pivot_code.hpp"
#include "cuda/words/pointers.hpp"
#include "cuda/words/tuning.hpp"
#include "cuda/workspace.hpp"

namespace lexrow::cuda {

/// A tie that is too large for a block.
struct LargeTie {
  u64 depth;  ///< Its words share at least this many bytes.
  u32 place;  ///< Where it starts in the order.
  u32 size;
  u32 next_slot;  ///< Where it starts among the next round's pairs. Rises from tie to tie.
  u32 pivot;      ///< Which of its words the next round compares the others with.
};

struct LargeTies {
  Buffer<LargeTie> list;
  u32 count = 0;
  u32 words = 0;
};

/// A word of a small tie. Those of one tie are listed together. An entry of size 0 is a gap.
struct TiedWord {
  u32 slot;  ///< Among the sorted pairs.
  u16 rank;  ///< Within its tie.
  u16 size;
};

/// Where the sorted pairs came from. A round of doubling sorts the pairs of all its ties in one
/// array, so a pair's slot there must be mapped back to a place in the order, and its key to the
/// depth of a new tie. In the sort of first chunks `ties` is null: a slot is a place, at depth 0.
struct Origin {
  const LargeTie* ties = nullptr;
  PivotCode code;

  [[nodiscard]] LEXROW_HOST_DEVICE u32 place(u32 slot, u64 key) const {
    if (ties == nullptr) return slot;
    const LargeTie& tie = tie_of(key);
    return tie.place + (slot - tie.next_slot);
  }

  [[nodiscard]] LEXROW_HOST_DEVICE u64 depth(u64 key) const {
    return ties == nullptr ? 0 : tie_of(key).depth + code.advance(key);
  }

 private:
  [[nodiscard]] LEXROW_HOST_DEVICE const LargeTie& tie_of(u64 key) const {
    return ties[code.tie(key)];
  }
};

/// How a sorted word's key compares with that of the word before it.
enum class Mark : u8 {
  differs,
  copy,  ///< The keys are equal and complete.
  tied,  ///< They are equal, and the words go on.
};

LEXROW_HOST_DEVICE constexpr Mark mark_of(bool same_key, u64 key) {
  return !same_key ? Mark::differs : is_complete(key) ? Mark::copy : Mark::tied;
}

/// Room for the marks of `count` words, and for reading them in vectors.
inline Buffer<Mark> room_for_marks(u32 count, const Workspace& workspace) {
  return workspace.take<Mark>(round_up(count, 16));
}

/// Finishes the small ties that the marks show, and returns the large ones. `keys` is only read in
/// a later round. Waits for the stream.
LargeTies settle_ties(const Text& text, const Mark* marks, u32 count, const u64* keys,
                      const Origin& origin, u32* order, const Workspace& workspace);

/// Sorts small ties to the end. `keys` is only read in a later round.
void finish_small_ties(const Text& text, const TiedWord* tied, u32 count, u32 largest,
                       const u64* keys, const Origin& origin, u32* order,
                       const Workspace& workspace);

/// Sorts large ties to the end by prefix doubling, and returns the number of rounds.
unsigned double_prefixes(const Text& text, const WordList& words, LargeTies ties, u32* order,
                         const Workspace& workspace);

}  // namespace lexrow::cuda
