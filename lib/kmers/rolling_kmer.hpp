#pragma once

#include "cpu/radix/record.hpp"
#include "kmers/letters.hpp"

namespace lexrow::kmers {

/// A k-mer and its reverse complement, which move along a sequence one base at a time.
template <unsigned Limbs>
class RollingKmer {
 public:
  using Kmer = cpu::Record<Limbs>;

  RollingKmer(unsigned k, bool canonical)
      : k_(k), unused_(64 * Limbs - 2 * k), canonical_(canonical) {}

  /// The bits behind the k-mer may be anything.
  [[gnu::always_inline]] void start(const Kmer& forward) {
    forward_ = forward;
    forward_.limbs.back() &= ~u64{0} << unused_;
    reverse_ = forward_;
    reverse_complement(reverse_.limbs, k_);
  }

  [[gnu::always_inline]] void push(u64 base) {
    for (u64 i = 0; i + 1 < Limbs; ++i) {
      forward_.limbs[i] = forward_.limbs[i] << 2 | forward_.limbs[i + 1] >> 62;
      const u64 j = Limbs - 1 - i;
      reverse_.limbs[j] = reverse_.limbs[j] >> 2 | reverse_.limbs[j - 1] << 62;
    }
    forward_.limbs.back() = forward_.limbs.back() << 2 | base << unused_;
    reverse_.limbs[0] = reverse_.limbs[0] >> 2 | ~base << 62;
    reverse_.limbs.back() &= ~u64{0} << unused_;
  }

  /// Whether the k-mer counts under its reverse complement.
  [[nodiscard]] [[gnu::always_inline]] u64 flipped() const {
    return u64{reverse_ < forward_} & canonical_;
  }

  /// The strand that it counts under. A branch on that would fail half of the time.
  [[nodiscard]] [[gnu::always_inline]] Kmer kmer() const {
    const u64 mask = -flipped();
    Kmer kmer = forward_;
    for (u64 i = 0; i < Limbs; ++i) kmer.limbs[i] ^= (kmer.limbs[i] ^ reverse_.limbs[i]) & mask;
    return kmer;
  }

 private:
  unsigned k_;
  unsigned unused_;
  u64 canonical_;
  Kmer forward_{};
  Kmer reverse_{};
};

}  // namespace lexrow::kmers
