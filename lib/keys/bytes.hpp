// Scanning text. Lines lie in memory with `readable_slack` bytes after them, so blocks of a fixed
// size may be read from anywhere in a line.
#pragma once

#include <bit>
#include <cstring>
#include <string>
#include <string_view>

#include "base/sample.hpp"

namespace lexrow::keys {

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

inline u64 load_big_endian(const char* bytes) {
  u64 value = 0;
  std::memcpy(&value, bytes, sizeof value);
  return std::endian::native == std::endian::little ? swap_bytes(value) : value;
}

/// Returns the end of the 8 bytes.
inline char* store_big_endian(u64 value, char* out) {
  if (std::endian::native == std::endian::little) value = swap_bytes(value);
  std::memcpy(out, &value, sizeof value);
  return out + sizeof value;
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

/// Lets a text that may lie at the start of `buffer` be read like a part of a line.
inline std::string_view with_slack(std::string_view text, std::string& buffer) {
  if (text.data() != buffer.data()) return text;
  buffer.append(readable_slack, 0);
  return {buffer.data(), text.size()};
}

/// The first 8 bytes of a part of a line, padded with zeros, as a number that orders as they do.
inline u64 first_chunk(std::string_view bytes) {
  const char* const start = bytes.data();
  const u64 chunk = load_big_endian(start);
  return bytes.size() < sizeof chunk ? chunk & ~(~u64{0} >> (8 * bytes.size())) : chunk;
}

/// Of a part of a line, or of a code.
inline u64 hash_of(std::string_view bytes, u64 seed = 0) {
  u64 hash = seed ^ bytes.size() * 0xD6E8FEB86659FD93;
  for (; bytes.size() > sizeof(u64); bytes.remove_prefix(sizeof(u64))) {
    const __uint128_t product = __uint128_t{hash ^ first_chunk(bytes)} * 0x9E3779B97F4A7C15;
    hash = static_cast<u64>(product) ^ static_cast<u64>(product >> 64);
  }
  return base::mix(hash ^ first_chunk(bytes));
}

/// A permutation of all numbers that looks random, and different for each seed.
inline u64 shuffled(u64 number, u64 seed) {
  return base::mix(base::mix(number + base::mix(seed + 1)) ^ base::mix(~seed));
}

inline void invert(char* begin, const char* end) {
  for (char* byte = begin; byte != end; ++byte) *byte = static_cast<char>(~*byte);
}

}  // namespace lexrow::keys
