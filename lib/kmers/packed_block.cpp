#include "kmers/packed_block.hpp"

#include <bit>
#include <cstring>

namespace lexrow::kmers {

static_assert(std::endian::native == std::endian::little);

// The first loop is `base_code`, spelled so that it vectorises. The second gathers the bits
// of eight letters at a time.
void PackedBlock::pack(std::span<const u8> text) {
  constexpr u8 base_flag = 0x80;
  std::array<u8, letters> marked;
  for (u64 i = 0; i < text.size(); ++i) {
    const u8 lower = text[i] | 0x20;
    const u8 base = u8((lower | 2) == 'c') | u8(lower == 'g') | u8((lower | 1) == 'u');
    marked[i] = (((text[i] >> 1) ^ (text[i] >> 2)) & 3) | (-base & base_flag);
  }
  std::fill(marked.begin() + text.size(), marked.end(), 0);
  for (u64 i = 0; i < letters / 8; ++i) {
    u64 eight = 0;
    std::memcpy(&eight, &marked[8 * i], 8);
    reinterpret_cast<u8*>(is_base.data())[i] = (eight & 0x8080808080808080) * 0x2040810204081 >> 56;
    eight &= 0x0303030303030303;
    eight = (eight | eight >> 6) & 0x000F000F000F000F;
    const u16 packed = eight * 0x1001001001000 >> 48;
    std::memcpy(reinterpret_cast<u8*>(codes.data()) + 2 * i, &packed, 2);
  }
}

}  // namespace lexrow::kmers
