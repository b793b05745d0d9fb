#include "kmers/letters.hpp"

#include <algorithm>
#include <array>

#include "kmers/rolling_kmer.hpp"

namespace lexrow::kmers {
namespace {

constexpr std::array<u8, 256> base_codes = [] {
  std::array<u8, 256> codes{};
  for (unsigned letter = 0; letter < codes.size(); ++letter) {
    codes[letter] = base_code(letter);
  }
  return codes;
}();

u64 base_at(const u64* kmer, unsigned i) { return kmer[i / 32] >> (62 - 2 * (i % 32)) & 3; }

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
  return all_codes < not_a_base;
}

u64 number_of_kmers(std::string_view text, unsigned k) {
  u64 count = 0;
  u64 run = 0;
  for (const u8 letter : text) {
    run = base_codes[letter] == not_a_base ? 0 : run + 1;
    count += run >= k;
  }
  return count;
}

u64 leading_bases(std::string_view text) {
  constexpr u64 step = 32;
  u64 size = 0;
  for (; size + step <= text.size(); size += step) {
    u8 all = 1;
    for (u64 i = 0; i < step; ++i) all &= is_base(text[size + i]);
    if (all == 0) break;
  }
  while (size < text.size() && is_base(text[size])) ++size;
  return size;
}

char* compress_homopolymers(std::string_view text, char* out) {
  u8 before = not_a_base;
  for (const char letter : text) {
    const u8 code = base_codes[u8(letter)];
    *out = letter;
    out += u8(code != before) | u8(code == not_a_base);
    before = code;
  }
  return out;
}

bool has_homopolymer(std::string_view text) {
  u8 any = 0;
  for (u64 i = 1; i < text.size(); ++i) {
    // Two bits tell the bases apart, in either case, and T from all but U.
    any |= u8(is_base(text[i - 1])) & u8(is_base(text[i])) & u8(((text[i - 1] ^ text[i]) & 6) == 0);
  }
  return any != 0;
}

bool has_homopolymer(const u64* kmer, unsigned k) {
  for (unsigned i = 1; i < k; ++i) {
    if (base_at(kmer, i - 1) == base_at(kmer, i)) return true;
  }
  return false;
}

bool is_canonical(const u64* kmer, unsigned k, BaseOrder order) {
  const auto base = [=](unsigned i) { return base_at(kmer, i); };
  const auto rank = [=](u64 code) { return order == BaseOrder::actg ? code ^ code >> 1 : code; };
  unsigned i = 0;
  while (i + 1 < k && base(i) == 3 - base(k - 1 - i)) ++i;
  return rank(base(i)) <= rank(3 - base(k - 1 - i));
}

u64 extract_kmers(std::string_view text, unsigned k, bool canonical, u64* kmers) {
  return with_limbs(k, [=](auto limbs) {
    RollingKmer<limbs()> strands(k, canonical);
    u64 count = 0;
    u64 run = 0;
    for (const u8 letter : text) {
      const u64 code = base_codes[letter];
      run = code == not_a_base ? 0 : run + 1;
      strands.push(code & 3);
      if (run >= k) std::ranges::copy(strands.kmer().limbs, kmers + limbs * count++);
    }
    return count;
  });
}

}  // namespace lexrow::kmers
