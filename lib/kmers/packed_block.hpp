#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "base/basics.hpp"

namespace lexrow::kmers {

/// A stretch of text at 3 bits a letter. The first letter takes the lowest bits of both arrays.
struct PackedBlock {
  static constexpr u64 letters = 2048;
  using Bitmap = std::array<u64, letters / 64>;

  /// Takes at most `letters`. What the text lacks is not a base.
  void pack(std::span<const u8> text);

  /// The places where k bases in a row begin.
  [[nodiscard]] [[gnu::always_inline]] Bitmap kmer_starts(unsigned k) const {
    Bitmap starts = is_base;
    for (unsigned length = 1; length < k;) {
      const unsigned more = std::min({length, k - length, 63U});
      const Bitmap before = starts;
      for (u64 i = 0; i + 1 < starts.size(); ++i) {
        starts[i] &= before[i] >> more | before[i + 1] << (64 - more);
      }
      starts.back() &= before.back() >> more;
      length += more;
    }
    return starts;
  }

  std::array<u64, letters / 32> codes;
  Bitmap is_base;
};

}  // namespace lexrow::kmers
