// Under --order, a line in a temporary file carries its input position in a tag. Each byte holds 7
// bits and has the eighth set, so that none looks like a delimiter.
#pragma once

#include "core/basics.hpp"

namespace lexrow::cli::sort {

constexpr u64 tag_size = 8;

inline char* write_tag(u64 position, char* out) {
  for (u64 i = 0; i < tag_size; ++i) *out++ = static_cast<char>(position >> (7 * i) | 0x80);
  return out;
}

inline u64 read_tag(const char* tag) {
  u64 position = 0;
  for (u64 i = 0; i < tag_size; ++i) position |= u64(tag[i] & 0x7f) << (7 * i);
  return position;
}

}  // namespace lexrow::cli::sort
