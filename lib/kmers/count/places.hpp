#pragma once

#include <array>
#include <bit>

#include "kmers/packed_block.hpp"

namespace lexrow::kmers {

/// Some places of a block, in rising order.
using Places = std::array<u16, PackedBlock::letters + 8>;

/// Lists the set bits, and returns their number. It lists eight at a time whether or not they
/// exist, which spares most unforeseeable branches.
[[gnu::always_inline]] inline u64 list_places(const PackedBlock::Bitmap& wanted, Places& places) {
  u16* end = places.data();
  for (u64 i = 0; i < wanted.size(); ++i) {
    u64 bits = wanted[i];
    u16* next = end;
    end += std::popcount(bits);
    do {
#pragma GCC unroll 8
      for (int step = 0; step < 8; ++step, bits &= bits - 1) {
        *next++ = 64 * i + std::countr_zero(bits);
      }
    } while (bits != 0);
  }
  return end - places.data();
}

}  // namespace lexrow::kmers
