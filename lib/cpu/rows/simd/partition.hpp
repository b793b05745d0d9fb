// Quicksort's partition, in place and with no branch on any one item. Setting aside a few vectors
// from each end makes room to write at both ends (Bramas, "A novel hybrid quicksort algorithm
// vectorized using AVX-512 on Intel Skylake", 2017).
#pragma once

#include <type_traits>

#include "cpu/rows/simd/vector.hpp"

namespace lexrow::cpu::rows::LEXROW_SET {

#if LEXROW_VECTOR_BYTES == 32
/// For each mask of eight 32-bit lanes, a permutation that moves the marked lanes to the front.
struct MarkedFirst {
  u8 lanes[256][8]{};

  constexpr MarkedFirst() {
    for (u32 mask = 0; mask < 256; ++mask) {
      u32 filled = 0;
      for (const u32 marked : {1, 0}) {
        for (u8 lane = 0; lane < 8; ++lane) {
          if ((mask >> lane & 1) == marked) lanes[mask][filled++] = lane;
        }
      }
    }
  }
};
inline constexpr MarkedFirst marked_first;
#endif

/// Writes the items below the pivot upwards from `low`, and the rest downwards from `high`. Each
/// `add` may overwrite as many items at either end as it is given.
template <class Item>
struct Sides {
  Item* low;
  Item* high;
  Item pivot;

  LEXROW_INLINE void add(Item item) {
    const bool below = item < pivot;
    *low = high[-1] = item;
    low += below;
    high += below - 1;
  }

#if LEXROW_VECTOR_BYTES == 64
  using Unit = Vector<Item>;

  LEXROW_INLINE void add(Unit unit) {
    const auto items = __m512i(unit);
    const auto pivots = __m512i(Unit{} + pivot);
    u32 rest = lanes<Item>;
    if constexpr (sizeof(Item) == 4) {
      const __mmask16 below = _mm512_cmplt_epi32_mask(items, pivots);
      rest -= __builtin_popcount(below);
      store(low, _mm512_maskz_compress_epi32(below, items));
      _mm512_mask_storeu_epi32(high - rest, (1U << rest) - 1,
                               _mm512_maskz_compress_epi32(~below, items));
    } else {
      const __mmask8 below = _mm512_cmplt_epi64_mask(items, pivots);
      rest -= __builtin_popcount(below);
      store(low, _mm512_maskz_compress_epi64(below, items));
      _mm512_mask_storeu_epi64(high - rest, (1U << rest) - 1,
                               _mm512_maskz_compress_epi64(~below, items));
    }
    low += lanes<Item> - rest;
    high -= rest;
  }
#elif LEXROW_VECTOR_BYTES == 32
  using Unit = Vector<Item>;

  LEXROW_INLINE void add(Unit unit) {
    const u32 below = _mm256_movemask_ps(__m256(unit < pivot));
    const __m256i order = _mm256_cvtepu8_epi32(_mm_loadu_si64(marked_first.lanes[below]));
    const __m256i items = _mm256_permutevar8x32_epi32(__m256i(unit), order);
    store(low, items);
    store(high - lanes<Item>, items);
    const u64 count = __builtin_popcountll(below) / (sizeof(Item) / 4);
    low += count;
    high -= lanes<Item> - count;
  }
#else
  using Unit = Item;
#endif
};

template <class Item>
u64 partition(Item* items, u64 count, Item pivot) {
  using Unit = typename Sides<Item>::Unit;
  constexpr u64 unit = std::is_same_v<Unit, Item> ? 1 : lanes<Item>;
  constexpr u64 units = unit == 16 ? 4 : 8;
  constexpr u64 stretch = units * unit;
  static_assert(2 * stretch <= shortest_partition);

  const Item* front = items + stretch;
  const Item* back = items + count - stretch;
  Unit aside[2 * units];
#pragma GCC unroll 8
  for (u64 i = 0; i < units; ++i) {
    aside[i] = load<Unit>(items + i * unit);
    aside[units + i] = load<Unit>(back + i * unit);
  }

  Sides<Item> sides{items, items + count, pivot};
  for (u64 i = 0; i < count % unit; ++i) sides.add(*front++);
  for (; (back - front) % stretch != 0; front += unit) sides.add(load<Unit>(front));
  while (front != back) {
    // The two ends have room for two stretches. Reading at the tighter one leaves one at each.
    const bool at_front = front - sides.low < static_cast<i64>(stretch);
    const Item* from = at_front ? front : back - stretch;
    front += at_front ? stretch : 0;
    back -= at_front ? 0 : stretch;
    Unit next[units];
#pragma GCC unroll 8
    for (u64 i = 0; i < units; ++i) next[i] = load<Unit>(from + i * unit);
#pragma GCC unroll 8
    for (u64 i = 0; i < units; ++i) sides.add(next[i]);
  }
#pragma GCC unroll 16
  for (u64 i = 0; i < 2 * units; ++i) sides.add(aside[i]);
  return sides.low - items;
}

}  // namespace lexrow::cpu::rows::LEXROW_SET
