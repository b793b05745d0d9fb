// Reads words 16 bytes at a time, at any alignment, without leaving the table.
#pragma once

#include "base/sample.hpp"
#include "cuda/words/text.hpp"

namespace lexrow::cuda {

constexpr u32 vector_size = 16;

/// Bytes in memory order: the first is the lowest of `front`.
struct Vector {
  u64 front = 0;
  u64 back = 0;

  __device__ u32 operator[](u32 i) const {
    return static_cast<u8>((i < 8 ? front : back) >> (i % 8 * 8));
  }

  __device__ bool operator==(const Vector& other) const {
    return ((front ^ other.front) | (back ^ other.back)) == 0;
  }

  /// Bytes 4 i to 4 i + 3.
  [[nodiscard]] __device__ u32 quad(u32 i) const { return (i < 2 ? front : back) >> (i % 2 * 32); }

  /// With all but the first `size` bytes cleared.
  [[nodiscard]] __device__ Vector prefix(u64 size) const {
    if (size >= vector_size) return *this;
    const u64 mask = (u64{1} << (size % 8 * 8)) - 1;
    return size < 8 ? Vector{front & mask, 0} : Vector{front, back & mask};
  }
};

/// `vector_size` if there is none.
__device__ inline u32 first_difference(Vector a, Vector b) {
  if (__builtin_expect(a == b, 1)) return vector_size;
  const bool in_front = a.front != b.front;
  return (in_front ? 0 : 8) + (__ffsll(in_front ? a.front ^ b.front : a.back ^ b.back) - 1) / 8;
}

__device__ __noinline__ inline Vector load_near_edge(const u8* from, const u8* end) {
  Vector vector;
#pragma unroll 1
  for (u32 i = 0; i < vector_size && from + i < end; ++i) {
    const u64 byte = u64{from[i]} << (i % 8 * 8);
    vector.front |= i < 8 ? byte : 0;
    vector.back |= i < 8 ? 0 : byte;
  }
  return vector;
}

/// Whatever follows `from` in the table, also past the end of its word.
__device__ inline Vector load_vector(const Text& text, const u8* from) {
  const u32 skew = reinterpret_cast<std::uintptr_t>(from) % vector_size;
  if (skew == 0 && from <= text.end - vector_size) {
    const ulonglong2 both = __ldg(reinterpret_cast<const ulonglong2*>(from));
    return {both.x, both.y};
  }
  const u8* aligned = from - skew % 8;
  if (aligned < text.begin || aligned > text.end - 24) return load_near_edge(from, text.end);
  const auto* units = reinterpret_cast<const u64*>(aligned);
  const u64 first = __ldg(units);
  const u64 second = __ldg(units + 1);
  const u64 third = __ldg(units + 2);
  const auto quad = [=](u32 a, u32 b, u32 c) -> u64 {
    return skew & 4 ? __funnelshift_r(b, c, 8 * skew) : __funnelshift_r(a, b, 8 * skew);
  };
  return {quad(first, first >> 32, second) | quad(first >> 32, second, second >> 32) << 32,
          quad(second, second >> 32, third) | quad(second >> 32, third, third >> 32) << 32};
}

/// The bytes of `word` from `at` on, padded with zeros.
__device__ inline Vector load_vector(const Text& text, jobs::Word word, u64 at) {
  return at < word.size ? load_vector(text, word.bytes + at).prefix(word.size - at) : Vector{};
}

/// At least the first `size` of 16 bytes that lie within the table, at its alignment of 4 or more.
__device__ inline Vector load_aligned(const Text& text, const u8* from, u64 size) {
  if (text.alignment == 16) {
    const ulonglong2 both = __ldg(reinterpret_cast<const ulonglong2*>(from));
    return {both.x, both.y};
  }
  const auto half = [&](const u8* bytes) {
    const auto* quads = reinterpret_cast<const u32*>(bytes);
    return text.alignment == 8 ? __ldg(reinterpret_cast<const u64*>(bytes))
                               : u64{__ldg(quads + 1)} << 32 | __ldg(quads);
  };
  return {half(from), size > 8 ? half(from + 8) : 0};
}

/// `load_vector` where `at` is a multiple of 16, so that all lanes can load in the same way.
__device__ inline Vector load_in_step(const Text& text, jobs::Word word, u64 at) {
  const u8* const from = word.bytes + at;
  if (text.alignment < 4 || from > text.end - vector_size) return load_vector(text, word, at);
  return load_aligned(text, from, word.size - at).prefix(word.size - at);
}

__device__ inline u64 hash_word(const Text& text, jobs::Word word) {
  u64 hash = word.size << 48;
  for (u64 at = 0; at < word.size; at += vector_size) {
    const Vector vector = load_in_step(text, word, at);
    hash = base::mix(base::mix(hash ^ vector.front) + vector.back);
  }
  return hash;
}

}  // namespace lexrow::cuda
