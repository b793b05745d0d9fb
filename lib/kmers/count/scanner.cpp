// The loops are plain, and the compiler vectorises them once for each instruction set.
#include "kmers/count/scanner.hpp"

#include <bit>
#include <cstring>

#include "cpu/compiled_for.hpp"
#include "kmers/letters.hpp"

namespace lexrow::kmers {
namespace {

constexpr unsigned prefix_bases = 8;
constexpr u64 prefixes = PackedBlock::letters / prefix_bases;

}  // namespace

Scanner::Scanner(const KmerJob& job, u64 lowest, u64 highest, InstructionSet instruction_set)
    : k_(job.k),
      last_limb_mask_(~u64{0} << (64 * kmer_limbs(job.k) - 2 * job.k)),
      reverse_mask_(-u64{job.canonical}),
      lowest_prefix_(lowest >> 48),
      // The prefix of a k-mer of under 8 bases goes on with whatever follows it.
      prefix_span_((highest >> 48 | 0xFFFFU >> 2 * std::min(job.k, prefix_bases)) - (lowest >> 48)),
      instruction_set_(instruction_set) {}

inline Scanner::Bitmap Scanner::places_in_range(const PackedBlock& block) const {
  // Entry i has the first 8 bases of each strand of the k-mer at place 8i.
  std::array<u16, prefixes + 4> forward;
  std::array<u16, prefixes + 4> reverse;
  const u64 behind = 32 + k_ - prefix_bases;
  const u64 shift = 2 * behind % 64;
  for (u64 i = 0; i < limbs; ++i) {
    const u64 bytes = reverse_in_bytes(block.codes[i]);
    const u64 swapped = (bytes & 0x00FF00FF00FF00FF) << 8 | (bytes >> 8 & 0x00FF00FF00FF00FF);
    const u64* const complement = &complement_[behind / 32 + i];
    const u64 aligned =
        complement[0] >> shift | complement[1] << 1 << (63 - shift) | ~reverse_mask_;
    std::memcpy(&forward[4 * i], &swapped, sizeof swapped);
    std::memcpy(&reverse[4 * i], &aligned, sizeof aligned);
  }
  forward[prefixes] = 0;
  reverse[prefixes] = complement_[behind / 32 + limbs] >> shift | ~reverse_mask_;

  // The places between them shift in the bases of the next entry.
  std::array<u8, prefixes> found;
  const u16 lowest = lowest_prefix_;
  const u16 span = prefix_span_;
  for (u64 i = 0; i < prefixes; ++i) {
    u16 bits = 0;
#pragma GCC unroll 8
    for (unsigned step = 0; step < prefix_bases; ++step) {
      const u16 ahead = u16(forward[i] << 2 * step) | u16(forward[i + 1] >> (16 - 2 * step));
      const u16 back = u16(reverse[i] >> 2 * step) | u16(reverse[i + 1] << (16 - 2 * step));
      const u16 offset = std::min(ahead, back) - lowest;
      bits |= offset <= span ? 1 << step : 0;
    }
    found[i] = bits;
  }
  return std::bit_cast<Bitmap>(found);
}

inline Scanner::Bitmap Scanner::load_inline(const PackedBlock& block) {
  for (u64 i = 0; i < limbs; ++i) {
    forward_[i] = reverse_bases(block.codes[i]);
    complement_[1 + i] = ~block.codes[i];
  }
  return block.kmer_starts(k_);
}

Scanner::Bitmap Scanner::load(const PackedBlock& block) { return load_inline(block); }

std::span<const u16> Scanner::scan(const PackedBlock& block) {
  const u64 count = cpu::compiled_for(instruction_set_, [&] {
    Bitmap wanted = load_inline(block);
    if (prefix_span_ < 0xFFFF) {
      const Bitmap in_range = places_in_range(block);
      for (u64 i = 0; i < wanted.size(); ++i) wanted[i] &= in_range[i];
    }
    return list_places(wanted, places_);
  });
  return {places_.data(), count};
}

}  // namespace lexrow::kmers
