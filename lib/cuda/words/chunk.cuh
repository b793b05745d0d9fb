// Reads words 16 bytes at a time, at any alignment, without leaving the table.
#pragma once

#include "cuda/words/text.hpp"

namespace lexrow::cuda {

constexpr u32 chunk_size = 16;

/// Bytes in memory order: the first is the lowest of `front`.
struct Chunk {
  u64 front = 0;
  u64 back = 0;

  __device__ u32 operator[](u32 i) const {
    return static_cast<u8>((i < 8 ? front : back) >> (i % 8 * 8));
  }

  /// With all but the first `size` bytes cleared.
  [[nodiscard]] __device__ Chunk prefix(u64 size) const {
    if (size >= chunk_size) return *this;
    const u64 mask = (u64{1} << (size % 8 * 8)) - 1;
    return size < 8 ? Chunk{front & mask, 0} : Chunk{front, back & mask};
  }
};

/// `chunk_size` if there is none.
__device__ inline u32 first_difference(Chunk a, Chunk b) {
  if (a.front != b.front) return (__ffsll(a.front ^ b.front) - 1) / 8;
  if (a.back != b.back) return 8 + (__ffsll(a.back ^ b.back) - 1) / 8;
  return chunk_size;
}

__device__ inline u64 to_big_endian(u64 bytes) {
  return u64{__byte_perm(bytes, 0, 0x0123)} << 32 | __byte_perm(bytes >> 32, 0, 0x0123);
}

__device__ __noinline__ inline Chunk load_near_edge(const u8* from, const u8* end) {
  Chunk chunk;
#pragma unroll 1
  for (u32 i = 0; i < chunk_size && from + i < end; ++i) {
    const u64 byte = u64{from[i]} << (i % 8 * 8);
    chunk.front |= i < 8 ? byte : 0;
    chunk.back |= i < 8 ? 0 : byte;
  }
  return chunk;
}

/// Whatever follows `from` in the table, also past the end of its word.
__device__ inline Chunk load_chunk(const Text& text, const u8* from) {
  const u32 skew = reinterpret_cast<std::uintptr_t>(from) % chunk_size;
  const u8* aligned = from - skew % 8;
  if (aligned < text.begin || aligned + 24 > text.end) return load_near_edge(from, text.end);
  if (skew == 0) {
    const ulonglong2 both = __ldg(reinterpret_cast<const ulonglong2*>(from));
    return {both.x, both.y};
  }
  const auto* units = reinterpret_cast<const u64*>(aligned);
  const u32 shift = skew % 8 * 8;
  const auto join = [=](u64 low, u64 high) { return low >> shift | high << 1 << (63 - shift); };
  const u64 middle = __ldg(units + 1);
  return {join(__ldg(units), middle), join(middle, __ldg(units + 2))};
}

/// The bytes of `word` from `at` on, padded with zeros.
__device__ inline Chunk load_chunk(const Text& text, core::Word word, u64 at) {
  return at < word.size ? load_chunk(text, word.bytes + at).prefix(word.size - at) : Chunk{};
}

__device__ inline u64 mix(u64 bits) {
  bits = (bits ^ bits >> 32) * 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 29) * 0xD6E8FEB86659FD93;
  return bits ^ bits >> 32;
}

__device__ inline u64 hash_word(const Text& text, core::Word word) {
  u64 hash = word.size << 48;
  for (u64 at = 0; at < word.size; at += chunk_size) {
    const Chunk chunk = load_chunk(text, word, at);
    hash = mix(mix(hash ^ chunk.front) + chunk.back);
  }
  return hash;
}

}  // namespace lexrow::cuda
