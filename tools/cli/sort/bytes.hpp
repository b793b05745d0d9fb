// Scanning text. Lines lie in memory with `readable_slack` bytes after them, so blocks of a fixed
// size may be read from anywhere in a line.
#pragma once

#include <cstring>
#include <string_view>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "core/basics.hpp"

namespace lexrow::cli::sort {

constexpr u64 readable_slack = 64;

/// A newline can occur within a line only under -z.
constexpr bool is_blank(char byte) { return byte == ' ' || byte == '\t' || byte == '\n'; }
constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
constexpr bool is_lower(char byte) { return byte >= 'a' && byte <= 'z'; }
constexpr bool is_letter(char byte) { return is_lower(byte) || (byte >= 'A' && byte <= 'Z'); }
constexpr char to_upper(char byte) { return is_lower(byte) ? char(byte - 'a' + 'A') : byte; }

/// Removes and returns the longest prefix of `text` whose bytes pass the test.
template <class Test>
std::string_view take_while(std::string_view& text, const Test& test) {
  u64 size = 0;
  while (size < text.size() && test(text[size])) ++size;
  const std::string_view taken(text.begin(), size);
  text.remove_prefix(size);
  return taken;
}

inline void skip_blanks(std::string_view& text) {
  take_while(text, [](char byte) { return is_blank(byte); });
}

inline std::string_view take_digits(std::string_view& text) {
  return take_while(text, [](char byte) { return is_digit(byte); });
}

inline std::string_view without_leading_zeros(std::string_view digits) {
  take_while(digits, [](char byte) { return byte == '0'; });
  return digits;
}

/// Bit i says whether `block[i]` is `wanted`, for 64 bytes, or `size` of them if that is fewer.
inline u64 match_block(const char* block, u64 size, char wanted) {
  u64 matches = 0;
#ifdef __SSE2__
  for (int i = 0; i < 64; i += 16) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(block + i));
    matches |= u64(_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted)))) << i;
  }
#else
  for (int i = 0; i < 64; ++i) matches |= u64{block[i] == wanted} << i;
#endif
  return size < 64 ? matches & ((u64{1} << size) - 1) : matches;
}

/// Copies a part of a line and returns the copy's end. It may write `readable_slack` bytes more.
inline char* copy_with_slack(std::string_view bytes, char* out) {
  if (bytes.size() <= 32) {
    std::memcpy(out, bytes.data(), 32);
  } else {
    std::memcpy(out, bytes.data(), bytes.size());
  }
  return out + bytes.size();
}

inline void invert(char* begin, const char* end) {
  for (char* byte = begin; byte != end; ++byte) *byte = static_cast<char>(~*byte);
}

}  // namespace lexrow::cli::sort
