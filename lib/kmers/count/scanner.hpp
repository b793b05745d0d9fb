#pragma once

#include <algorithm>
#include <array>
#include <span>

#include <lexrow/context.hpp>

#include "cpu/radix/record.hpp"
#include "kmers/count/places.hpp"
#include "kmers/table_builder.hpp"

namespace lexrow::kmers {

using cpu::Record;

/// Finds the k-mers of one block at a time that may lie in a range of keys. It tests the first 8
/// bases of both strands at many places at once, so that only a few k-mers are cut out whole.
class Scanner {
 public:
  /// The range is that of the first limb, and holds both of its bounds.
  Scanner(const KmerJob& job, u64 lowest, u64 highest, InstructionSet instruction_set);

  /// The places of the block's k-mers that are in the range, and of a few others, in rising order.
  std::span<const u16> scan(const PackedBlock& block);

  /// Only makes the block the last one, and returns the places of all its k-mers.
  PackedBlock::Bitmap load(const PackedBlock& block);

  /// The k-mer at a place of the last block.
  template <unsigned Limbs>
  [[nodiscard]] [[gnu::always_inline]] Record<Limbs> kmer(u64 place) const {
    Record<Limbs> forward;
    Record<Limbs> reverse;
    for (u64 i = 0; i < Limbs; ++i) {
      const u64 ahead = place + 32 * i;
      const u64 behind = place + k_ - 32 * i;  // The complement has one limb of padding in front.
      const u64* const bases = &forward_[ahead / 32];
      const u64* const complement = &complement_[behind / 32];
      forward.limbs[i] = (cpu::u128{bases[0]} << 64 | bases[1]) << (2 * ahead % 64) >> 64;
      reverse.limbs[i] = (cpu::u128{complement[1]} << 64 | complement[0]) >> (2 * behind % 64);
    }
    forward.limbs.back() &= last_limb_mask_;
    reverse.limbs.back() &= last_limb_mask_;
    // A branch on the smaller strand would fail half of the time.
    const u64 reversed = -u64{reverse < forward} & reverse_mask_;
    for (u64 i = 0; i < Limbs; ++i) {
      forward.limbs[i] ^= (forward.limbs[i] ^ reverse.limbs[i]) & reversed;
    }
    return forward;
  }

 private:
  static constexpr u64 limbs = PackedBlock::letters / 32;
  using Bitmap = PackedBlock::Bitmap;

  Bitmap load_inline(const PackedBlock& block);
  [[nodiscard]] Bitmap places_in_range(const PackedBlock& block) const;

  u64 k_;
  u64 last_limb_mask_;
  u64 reverse_mask_;  // 0 if only the forward strand counts.
  u16 lowest_prefix_;
  u16 prefix_span_;
  InstructionSet instruction_set_;

  // With the first base in the lowest bits, the complement reads backwards as a k-mer is packed.
  std::array<u64, limbs + 1> forward_{};
  std::array<u64, 1 + limbs + 1 + kmer_limbs(largest_k)> complement_{};
  Places places_;
};

}  // namespace lexrow::kmers
