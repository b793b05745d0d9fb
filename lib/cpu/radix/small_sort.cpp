// A rank sort: a record's place is the number of records below it. That is quadratic work, but it
// fills whole vectors and no branch depends on a key.
#include "cpu/radix/small_sort.hpp"

#include <algorithm>
#include <cstring>

namespace lexrow::cpu {

#ifdef __x86_64__
namespace {

using i64 = std::int64_t;
using Avx2Vector [[gnu::vector_size(32)]] = i64;
using Avx512Vector [[gnu::vector_size(64)]] = i64;

// Vectors compare as signed numbers, which order like unsigned ones with this bit flipped.
constexpr u64 sign = u64{1} << 63;

/// A column for each limb, with room to read whole vectors past the last record.
template <unsigned Limbs>
using Columns = i64[Limbs][largest_small_sort];

/// Ranks the records in `Vectors` vectors from `first` on.
template <class Vector, unsigned Vectors, unsigned Limbs>
[[gnu::always_inline]] inline void rank(const Columns<Limbs>& columns, unsigned first,
                                        unsigned count, i64* ranks) {
  constexpr unsigned lanes = sizeof(Vector) / sizeof(i64);
  Vector high[Vectors];
  Vector low[Vectors];
  Vector below[Vectors] = {};
  for (unsigned v = 0; v < Vectors; ++v) {
    std::memcpy(&high[v], &columns[0][first + v * lanes], sizeof(Vector));
    std::memcpy(&low[v], &columns[Limbs - 1][first + v * lanes], sizeof(Vector));
  }
  for (unsigned other = 0; other < count; ++other) {
    for (unsigned v = 0; v < Vectors; ++v) {
      if constexpr (Limbs == 1) {
        below[v] -= high[v] > columns[0][other];
      } else {
        below[v] -=
            high[v] == columns[0][other] ? low[v] > columns[1][other] : high[v] > columns[0][other];
      }
    }
  }
  for (unsigned v = 0; v < Vectors; ++v) {
    std::memcpy(&ranks[first + v * lanes], &below[v], sizeof(Vector));
  }
}

template <class Vector, unsigned Limbs>
[[gnu::always_inline]] inline void rank_sort(const void* from, void* to, unsigned count) {
  constexpr unsigned vectors_of_eight = 8 * sizeof(i64) / sizeof(Vector);
  alignas(Vector) Columns<Limbs> columns;
  alignas(Vector) i64 ranks[largest_small_sort];
  // Any value will do in the spare lanes. Zeros would be written by a slow `rep stos`.
  for (auto& column : columns) std::fill_n(column + (count - 1) / 16 * 16, 16, count);
  const u64* const input = static_cast<const u64*>(from);
  for (unsigned i = 0; i < count; ++i) {
    for (unsigned limb = 0; limb < Limbs; ++limb) columns[limb][i] = input[i * Limbs + limb] ^ sign;
  }
  if (count <= 8) {
    rank<Vector, vectors_of_eight>(columns, 0, count, ranks);
  } else {
    for (unsigned first = 0; first < count; first += 16) {
      rank<Vector, 2 * vectors_of_eight>(columns, first, count, ranks);
    }
  }
  u8 equals_placed[largest_small_sort] = {};  // Equal records share a rank.
  for (unsigned i = 0; i < count; ++i) {
    u64* const place = static_cast<u64*>(to) + (ranks[i] + equals_placed[ranks[i]]++) * Limbs;
    for (unsigned limb = 0; limb < Limbs; ++limb) place[limb] = columns[limb][i] ^ sign;
  }
}

template <unsigned Limbs>
[[gnu::target("avx2")]] void rank_sort_avx2(const void* from, void* to, unsigned count) {
  rank_sort<Avx2Vector, Limbs>(from, to, count);
}

template <unsigned Limbs>
[[gnu::target("avx512f,avx512dq,avx512vl")]] void rank_sort_avx512(const void* from, void* to,
                                                                   unsigned count) {
  rank_sort<Avx512Vector, Limbs>(from, to, count);
}

}  // namespace
#endif

SmallSort find_rank_sort([[maybe_unused]] unsigned limbs,
                         [[maybe_unused]] InstructionSet instruction_set) {
#ifdef __x86_64__
  if (limbs <= 2 && instruction_set == InstructionSet::avx512) {
    return limbs == 1 ? rank_sort_avx512<1> : rank_sort_avx512<2>;
  }
  if (limbs <= 2 && instruction_set == InstructionSet::avx2) {
    return limbs == 1 ? rank_sort_avx2<1> : rank_sort_avx2<2>;
  }
#endif
  return nullptr;
}

}  // namespace lexrow::cpu
