#include "cpu/kmers/packed_block.hpp"

#include <bit>
#include <cstring>

namespace lexrow::cpu {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr auto quartets = [] {
  std::array<std::array<char, 4>, 256> all{};
  for (unsigned byte = 0; byte < all.size(); ++byte) {
    for (unsigned i = 0; i < 4; ++i) all[byte][i] = "ACGT"[byte >> 2 * i & 3];
  }
  return all;
}();

}  // namespace

// The first loop is `core::base_code`, spelled so that it vectorises. The second gathers the bits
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

void PackedBlock::unpack(u8* text) const {
  const auto* const bytes = reinterpret_cast<const u8*>(codes.data());
  for (u64 i = 0; i < letters / 4; ++i) std::memcpy(text + 4 * i, &quartets[bytes[i]], 4);
  for (u64 i = 0; i < is_base.size(); ++i) {
    for (u64 others = ~is_base[i]; others != 0; others &= others - 1) {
      text[64 * i + std::countr_zero(others)] = '\n';
    }
  }
}

}  // namespace lexrow::cpu
