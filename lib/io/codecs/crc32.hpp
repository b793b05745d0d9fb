#pragma once

#include "base/basics.hpp"

namespace lexrow::io {

/// gzip's checksum, bit by bit, which will do for a few bytes.
constexpr u32 extend_crc32(u32 crc, u8 byte) {
  crc = ~crc ^ byte;
  for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * 0xEDB88320;
  return ~crc;
}

}  // namespace lexrow::io
