// Between letters and k-mers that are packed as in a `KmerBatch`.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>

#include <lexrow/kmers.hpp>

#include "base/basics.hpp"

namespace lexrow::kmers {

inline constexpr unsigned bases_per_limb = 32;
inline constexpr u8 not_a_base = 4;

/// Room for a k-mer of any length.
using Limbs = std::array<u64, kmer_limbs(largest_k)>;

/// A, C, G, T or U in either case. It has no branch, so that a loop over it vectorises.
constexpr bool is_base(u8 letter) {
  const u8 lower = letter | 0x20;
  return (u8((lower | 2) == 'c') | u8(lower == 'g') | u8((lower | 1) == 'u')) != 0;
}

/// 0 to 3 for a base, and `not_a_base` for every other byte.
constexpr u8 base_code(u8 letter) {
  return is_base(letter) ? ((letter >> 1) ^ (letter >> 2)) & 3 : not_a_base;
}

inline bool kmer_less(const u64* a, const u64* b, u64 limbs) {
  return a[0] != b[0] ? a[0] < b[0]
                      : std::lexicographical_compare(a + 1, a + limbs, b + 1, b + limbs);
}

/// Returns whether all the letters were bases.
bool pack_kmer(std::string_view letters, u64* kmer);

/// Writes the k-mers of a text in their order, and returns their number. `kmers` has room for one
/// at every place where one could start.
u64 extract_kmers(std::string_view text, unsigned k, bool canonical, u64* kmers);

/// How many `extract_kmers` would write.
u64 number_of_kmers(std::string_view text, unsigned k);

/// The length of the run of bases that a text starts with.
u64 leading_bases(std::string_view text);

/// Writes one base for each run of a base, and returns the end. `out` may be the text's start.
char* compress_homopolymers(std::string_view text, char* out);

/// Whether some base follows itself, in a text or in a packed k-mer.
bool has_homopolymer(std::string_view text);
bool has_homopolymer(const u64* kmer, unsigned k);

/// The orders of the bases by which counters choose a k-mer's canonical strand. lexrow, KMC and
/// Jellyfish take the first, and meryl, kmtricks and DSK the second.
enum class BaseOrder { acgt, actg };

/// Whether the k-mer is not above its reverse complement.
bool is_canonical(const u64* kmer, unsigned k, BaseOrder order = BaseOrder::acgt);

/// Reverses the order of the four bases in each byte.
constexpr u64 reverse_in_bytes(u64 bases) {
  bases = (bases & 0x3333333333333333) << 2 | (bases >> 2 & 0x3333333333333333);
  return (bases & 0x0F0F0F0F0F0F0F0F) << 4 | (bases >> 4 & 0x0F0F0F0F0F0F0F0F);
}

inline u64 reverse_bases(u64 limb) { return swap_bytes(reverse_in_bytes(limb)); }

[[gnu::always_inline]] inline void reverse_complement(std::span<u64> kmer, unsigned k) {
  std::ranges::reverse(kmer);
  for (u64& limb : kmer) limb = reverse_bases(~limb);
  const u64 unused = -2 * k % 64;
  for (u64 i = 0; i < kmer.size(); ++i) {
    kmer[i] = kmer[i] << unused | (i + 1 < kmer.size() ? kmer[i + 1] >> 1 >> (63 - unused) : 0);
  }
}

/// Calls `function` with a k-mer's number of limbs as a constant.
template <unsigned Count = 1, class Function>
auto with_limbs(unsigned k, const Function& function) {
  if constexpr (Count < kmer_limbs(largest_k)) {
    if (kmer_limbs(k) > Count) return with_limbs<Count + 1>(k, function);
  }
  return function(std::integral_constant<unsigned, Count>());
}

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
