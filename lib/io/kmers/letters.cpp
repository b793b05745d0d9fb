#include "io/kmers/letters.hpp"

#include <algorithm>
#include <array>

#include "kmers/accumulator.hpp"
#include "kmers/runs.hpp"

namespace lexrow::io::kmer_tables {
namespace {

constexpr std::array<u8, 256> base_codes = [] {
  std::array<u8, 256> codes{};
  for (unsigned letter = 0; letter < codes.size(); ++letter) {
    codes[letter] = kmers::base_code(letter);
  }
  return codes;
}();

/// Rolls the last k bases, and their reverse complement, along the text.
[[gnu::always_inline]] inline u64 roll(std::string_view text, unsigned k, u64 limbs, bool canonical,
                                       u64* kmers) {
  std::array<u64, kmer_limbs(kmers::largest_k)> forward{};
  std::array<u64, kmer_limbs(kmers::largest_k)> reverse{};
  const u64 last_base = u64{1} << (64 * limbs - 2 * k);
  u64 count = 0;
  u64 run = 0;
  for (const u8 letter : text) {
    const u64 code = base_codes[letter];
    run = code == kmers::not_a_base ? 0 : run + 1;
    for (u64 i = 0; i + 1 < limbs; ++i) forward[i] = forward[i] << 2 | forward[i + 1] >> 62;
    forward[limbs - 1] = forward[limbs - 1] << 2 | (code & 3) * last_base;
    for (u64 i = limbs - 1; i > 0; --i) reverse[i] = reverse[i] >> 2 | reverse[i - 1] << 62;
    reverse[0] = reverse[0] >> 2 | ~code << 62;
    reverse[limbs - 1] &= -last_base;
    if (run < k) continue;
    // A branch on the smaller strand would fail half of the time.
    const u64 reversed = -u64{canonical && kmers::kmer_less(reverse.data(), forward.data(), limbs)};
    for (u64 i = 0; i < limbs; ++i) *kmers++ = forward[i] ^ ((forward[i] ^ reverse[i]) & reversed);
    ++count;
  }
  return count;
}

}  // namespace

bool pack_kmer(std::string_view letters, u64* kmer) {
  u8 all_codes = 0;
  for (u64 first = 0; first < letters.size(); first += 32) {
    const std::string_view some = letters.substr(first, 32);
    u64 limb = 0;
    for (const u8 letter : some) {
      all_codes |= base_codes[letter];
      limb = 4 * limb + base_codes[letter];
    }
    *kmer++ = limb << (64 - 2 * some.size());
  }
  return all_codes < kmers::not_a_base;
}

bool is_canonical(const u64* kmer, unsigned k) {
  const auto base = [=](unsigned i) { return kmer[i / 32] >> (62 - 2 * (i % 32)) & 3; };
  unsigned i = 0;
  while (i + 1 < k && base(i) == 3 - base(k - 1 - i)) ++i;
  return base(i) <= 3 - base(k - 1 - i);
}

u64 extract_kmers(std::string_view text, unsigned k, bool canonical, u64* kmers) {
  // With one limb as a constant, both strands stay in registers.
  return k <= 32 ? roll(text, k, 1, canonical, kmers)
                 : roll(text, k, kmer_limbs(k), canonical, kmers);
}

}  // namespace lexrow::io::kmer_tables
