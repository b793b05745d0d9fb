// Quicksort's partition, in place and with no branch on any one item. Setting aside a few vectors
// from each end makes room to write at both ends (Bramas, "A novel hybrid quicksort algorithm
// vectorized using AVX-512 on Intel Skylake", 2017).
#pragma once

#include <type_traits>

#include "cpu/rows/simd/vector.hpp"
#include "cpu/rows/tuning.hpp"

namespace lexrow::cpu::rows::LEXROW_SET {

#if LEXROW_VECTOR_BYTES > 16
/// For each mask of eight lanes, a permutation that moves the marked lanes to the front.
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
    u64 count = 0;
    __m512i parted;  // The items below the pivot, and then the others.
    if constexpr (sizeof(Item) == 4) {
      const __mmask16 below = _mm512_cmplt_epi32_mask(items, pivots);
      const __m512i backwards =
          _mm512_set_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
      const __m512i others = _mm512_maskz_compress_epi32(_knot_mask16(below), items);
      parted = _mm512_mask_compress_epi32(_mm512_maskz_permutexvar_epi32(0xFFFF, backwards, others),
                                          below, items);
      count = __builtin_popcountll(_cvtmask16_u32(below));
    } else {
      const u32 below = _mm512_cmplt_epi64_mask(items, pivots);
      const __m512i order =
          _mm512_maskz_cvtepu8_epi64(0xFF, _mm_loadu_si64(marked_first.lanes[below]));
      parted = _mm512_maskz_permutexvar_epi64(0xFF, order, items);
      count = __builtin_popcountll(below);
    }
    store(low, parted);
    store(high - lanes<Item>, parted);
    low += count;
    high -= lanes<Item> - count;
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
  constexpr u64 units = 8;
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
    // The processor's own prefetcher does not keep up with two ends that take turns.
    const u64 ahead = at_front ? partition_prefetch : -partition_prefetch;
    constexpr u64 next_bytes = sizeof next;
#pragma GCC unroll 8
    for (u64 byte = 0; byte < next_bytes; byte += 64) prefetch(from, ahead + byte);
#pragma GCC unroll 8
    for (u64 i = 0; i < units; ++i) sides.add(next[i]);
  }
#pragma GCC unroll 16
  for (u64 i = 0; i < 2 * units; ++i) sides.add(aside[i]);
  return sides.low - items;
}

}  // namespace lexrow::cpu::rows::LEXROW_SET
