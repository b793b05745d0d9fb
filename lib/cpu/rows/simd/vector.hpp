// The widest vector of the instruction set being compiled, and the few operations on it that GCC's
// vector extensions do not express well.
//
// Each set has its own namespace, and calls no shared inline function that is not inlined.
// Otherwise the linker could hand AVX-512 code to a processor without it.
#pragma once

#include <cstring>
#include <limits>
#include <utility>

#if LEXROW_VECTOR_BYTES > 16
#include <immintrin.h>
#endif

#include "cpu/rows/kernels.hpp"

#define LEXROW_INLINE [[gnu::always_inline]] inline

namespace lexrow::cpu::rows::LEXROW_SET {

constexpr u64 vector_bytes = LEXROW_VECTOR_BYTES;

// GCC drops the attribute from an alias template, but not from a member.
template <class Lane>
struct VectorOf {
  using Type [[gnu::vector_size(vector_bytes)]] = Lane;
};

template <class Lane>
using Vector = typename VectorOf<Lane>::Type;

template <class Lane>
constexpr u64 lanes = vector_bytes / sizeof(Lane);

template <class Lane>
constexpr Lane largest = std::numeric_limits<Lane>::max();

template <class T>
LEXROW_INLINE T load(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
LEXROW_INLINE void store(void* to, T value) {
  std::memcpy(to, &value, sizeof value);
}

/// Starts to load what lies `offset` bytes from `base`, which need not be within any array.
template <int locality = 3>
LEXROW_INLINE void prefetch(const void* base, u64 offset) {
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(base) + offset),
                     0, locality);
}

/// Leaves the smaller of each lane in `low` and the larger in `high`.
template <class V>
LEXROW_INLINE void order_pair(V& low, V& high) {
  const V a = low;
  const V b = high;
  if constexpr (vector_bytes == 64) {
    // Intel runs a 512-bit minimum or maximum on one port, and a three-way XOR on two.
    low = a < b ? a : b;
    high = a ^ b ^ low;
  } else if constexpr (sizeof(a[0]) == 8) {
    // There is no 64-bit minimum before AVX-512, and in SSE2 no comparison either.
#if defined(__SSE2__) && !defined(__SSE4_2__)
    const V difference = V(Vector<u64>(b) - Vector<u64>(a));
    const V swapped = (difference ^ ((a ^ b) & (difference ^ b))) >> 63;
#else
    const V swapped = a > b;
#endif
    const V change = (a ^ b) & swapped;
    low = a ^ change;
    high = b ^ change;
  } else {
    low = a < b ? a : b;
    high = a < b ? b : a;
  }
}

template <class V>
LEXROW_INLINE bool any_negative(V vector) {
  const auto signs = Vector<u64>(vector < 0);
#if LEXROW_VECTOR_BYTES == 64
  return _mm512_test_epi64_mask(__m512i(signs), __m512i(signs)) != 0;
#elif LEXROW_VECTOR_BYTES == 32
  return _mm256_movemask_epi8(__m256i(signs)) != 0;
#else
  return (signs[0] | signs[1]) != 0;
#endif
}

/// Bit i is set where lane i of `a` is greater than that of `b`. Lanes are signed.
template <class V>
LEXROW_INLINE u64 mark_greater(V a, V b) {
  constexpr u64 size = sizeof(a[0]);
#if LEXROW_VECTOR_BYTES == 64
  if constexpr (size == 1) return _mm512_cmpgt_epi8_mask(__m512i(a), __m512i(b));
  if constexpr (size == 2) return _mm512_cmpgt_epi16_mask(__m512i(a), __m512i(b));
  if constexpr (size == 4) return _mm512_cmpgt_epi32_mask(__m512i(a), __m512i(b));
  return _mm512_cmpgt_epi64_mask(__m512i(a), __m512i(b));
#elif LEXROW_VECTOR_BYTES == 32
  const auto greater = __m256i(a > b);
  if constexpr (size == 1) return static_cast<u32>(_mm256_movemask_epi8(greater));
  if constexpr (size == 2) {
    return _mm_movemask_epi8(
        _mm_packs_epi16(_mm256_castsi256_si128(greater), _mm256_extracti128_si256(greater, 1)));
  }
  return size == 4 ? _mm256_movemask_ps(__m256(greater)) : _mm256_movemask_pd(__m256d(greater));
#else
  // Each lane keeps its own bit, and a multiplication adds up the lanes of a half.
  constexpr u64 own_bits = size == 1   ? 0x8040201008040201
                           : size == 2 ? 0x0008000400020001
                           : size == 4 ? 0x0000000200000001
                                       : 1;
  constexpr u64 ones = ~u64{0} / (~u64{0} >> (64 - 8 * size));
  const auto halves = Vector<u64>(a > b) & own_bits;
  return halves[0] * ones >> (64 - 8 * size) | halves[1] * ones >> (64 - 8 * size) << 8 / size;
#endif
}

/// Fills a vector with the sections at `first`, `first + pitch` and so on.
template <class V>
LEXROW_INLINE V load_sections(const u8* first, [[maybe_unused]] u64 pitch) {
#if LEXROW_VECTOR_BYTES == 64
  __m512i all = _mm512_zextsi128_si512(load<__m128i>(first));
  all = _mm512_inserti32x4(all, load<__m128i>(first + pitch), 1);
  all = _mm512_inserti32x4(all, load<__m128i>(first + 2 * pitch), 2);
  return V(_mm512_inserti32x4(all, load<__m128i>(first + 3 * pitch), 3));
#elif LEXROW_VECTOR_BYTES == 32
  return V(_mm256_set_m128i(load<__m128i>(first + pitch), load<__m128i>(first)));
#else
  return load<V>(first);
#endif
}

template <class V>
LEXROW_INLINE void store_sections(u8* first, [[maybe_unused]] u64 pitch, V vector) {
#if LEXROW_VECTOR_BYTES == 64 && __has_builtin(__builtin_shufflevector)
  const auto all = Vector<u32>(vector);
  store(first, __builtin_shufflevector(all, all, 0, 1, 2, 3));
  store(first + pitch, __builtin_shufflevector(all, all, 4, 5, 6, 7));
  store(first + 2 * pitch, __builtin_shufflevector(all, all, 8, 9, 10, 11));
  store(first + 3 * pitch, __builtin_shufflevector(all, all, 12, 13, 14, 15));
#elif LEXROW_VECTOR_BYTES == 64  // GCC 11.
  store(first, _mm512_maskz_extracti32x4_epi32(0xFF, __m512i(vector), 0));
  store(first + pitch, _mm512_maskz_extracti32x4_epi32(0xFF, __m512i(vector), 1));
  store(first + 2 * pitch, _mm512_maskz_extracti32x4_epi32(0xFF, __m512i(vector), 2));
  store(first + 3 * pitch, _mm512_maskz_extracti32x4_epi32(0xFF, __m512i(vector), 3));
#elif LEXROW_VECTOR_BYTES == 32
  store(first, _mm256_castsi256_si128(__m256i(vector)));
  store(first + pitch, _mm256_extracti128_si256(__m256i(vector), 1));
#else
  store(first, vector);
#endif
}

/// Within each section, interleaves the first (`half` 0) or second (1) halves of `a` and `b`.
template <u64 half, class V, std::size_t... lane>
LEXROW_INLINE V interleave(V a, V b, std::index_sequence<lane...> /*all*/) {
  constexpr u64 section = section_bytes / sizeof(a[0]);
  constexpr u64 source[] = {(lane / section * section + half * section / 2 + lane % section / 2 +
                             lane % 2 * sizeof...(lane))...};
#if __has_builtin(__builtin_shufflevector)
  return __builtin_shufflevector(a, b, source[lane]...);
#else  // GCC 11.
  return __builtin_shuffle(a, b, V{source[lane]...});
#endif
}

/// Transposes each of the squares that the sections of `tile` form.
template <u64 size, class V>
LEXROW_INLINE void transpose_sections(V* tile) {
  constexpr auto all = std::make_index_sequence<vector_bytes / sizeof(tile[0][0])>();
#pragma GCC unroll 4
  for (u64 round = 1; round < size; round *= 2) {
    V mixed[size];
#pragma GCC unroll 4
    for (u64 i = 0; i < size / 2; ++i) {
      mixed[2 * i] = interleave<0>(tile[i], tile[i + size / 2], all);
      mixed[2 * i + 1] = interleave<1>(tile[i], tile[i + size / 2], all);
    }
#pragma GCC unroll 8
    for (u64 i = 0; i < size; ++i) tile[i] = mixed[i];
  }
}

}  // namespace lexrow::cpu::rows::LEXROW_SET
