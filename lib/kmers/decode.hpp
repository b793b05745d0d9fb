#pragma once

#include <array>
#include <cstring>

#include "base/basics.hpp"

namespace lexrow::kmers {

inline constexpr unsigned bases_per_limb = 32;

/// The four letters of each packed byte.
inline constexpr auto quartets = [] {
  std::array<std::array<char, 4>, 256> all{};
  for (unsigned byte = 0; byte < all.size(); ++byte) {
    for (unsigned i = 0; i < 4; ++i) all[byte][i] = "ACGT"[byte >> (6 - 2 * i) & 3];
  }
  return all;
}();

/// Writes all `bases_per_limb` letters, however few of them belong to the k-mer.
inline void decode_limb(u64 limb, char* letters) {
#pragma GCC unroll 8
  for (u64 byte = 0; byte < 8; ++byte) {
    std::memcpy(letters + 4 * byte, &quartets[limb >> (56 - 8 * byte) & 255], 4);
  }
}

}  // namespace lexrow::kmers
