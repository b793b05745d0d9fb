#pragma once

#include <bit>

#include "base/basics.hpp"

namespace lexrow::cuda {

/// The layout of the key that orders a tied word by how it compares with a pivot from its tie.
/// From the top:
///
///   tie    which tie the word is in, where several are sorted together
///   side   m for a word below the pivot that matches m bytes of the window, 2 * window - m for
///          one above, and `window` for one that matches throughout
///   tail   the next few bytes, from the first that differs
///   tag    2 n + 1 if the word ends after n of those bytes, and a larger even number if it goes on
///
/// The tie and the side lie in the top 64 bits, which is all that the methods here are given.
struct PivotCode {
  static constexpr u32 tag_bits = 5;
  static constexpr u32 longest_tail = 14;
  static constexpr u32 widest_window = (1U << 24) - 1;
  static_assert(2 * longest_tail + 2 < 1 << tag_bits);

  u32 window = 0;
  u32 tie_bits = 0;
  u32 side_bits = 0;
  u32 tail_size = 0;

  PivotCode() = default;

  LEXROW_HOST_DEVICE PivotCode(u64 wanted_window, u64 longest_word, u32 ties_bits = 0,
                               u32 key_bits = 64)
      : window(wanted_window < longest_word ? wanted_window : longest_word), tie_bits(ties_bits) {
#ifdef __CUDA_ARCH__
    side_bits = 32 - __clz(2 * window + 1);
#else
    side_bits = std::bit_width(2 * window + 1);
#endif
    const u32 room = (key_bits - tie_bits - side_bits - tag_bits) / 8;
    tail_size = room < longest_tail ? room : longest_tail;
  }

  /// A shared prefix of n bytes therefore takes about log n rounds. A window is one less than a
  /// power of two, so that its sides use all of their bits.
  LEXROW_HOST_DEVICE static constexpr u32 doubled(u32 window) {
    const u32 grown = 2 * window + 1;
    return grown < widest_window ? grown : widest_window;
  }

  [[nodiscard]] LEXROW_HOST_DEVICE constexpr u32 side_shift() const {
    return 64 - tie_bits - side_bits;
  }

  [[nodiscard]] LEXROW_HOST_DEVICE constexpr u64 head(u32 tie, u32 side) const {
    return (u64{tie} << side_bits | side) << side_shift();
  }

  [[nodiscard]] LEXROW_HOST_DEVICE constexpr u32 tie(u64 key) const {
    return key >> side_shift() >> side_bits;
  }

  /// The bytes, past the depth of their tie, that words with this incomplete key have in common.
  [[nodiscard]] LEXROW_HOST_DEVICE constexpr u32 advance(u64 key) const {
    const u32 side = key >> side_shift() & ((u64{1} << side_bits) - 1);
    return (side <= window ? side : 2 * window - side) + tail_size;
  }
};

/// Every kind of key is odd just when it holds all that is left of its word. Words that share an
/// odd key are equal, and are never read again.
LEXROW_HOST_DEVICE constexpr bool is_complete(u64 key) { return key % 2 == 1; }

}  // namespace lexrow::cuda
