#pragma once

#include <array>

#include "base/basics.hpp"

namespace lexrow::cpu {

__extension__ using u128 = unsigned __int128;

/// What the radix machinery sorts: an unsigned integer whose first limb is the most significant.
///
/// The lowest `PayloadBits` travel with the key above them. Records with one key must come in with
/// rising payloads, so that a stable sort of keys and a sort of whole records agree.
template <unsigned Limbs, unsigned PayloadBits = 0>
struct Record {
  static constexpr unsigned limb_count = Limbs;
  static constexpr unsigned payload_bits = PayloadBits;
  static constexpr u64 payload_mask = (u64{1} << PayloadBits) - 1;

  std::array<u64, Limbs> limbs;

  [[nodiscard]] u64 payload() const { return limbs.back() & payload_mask; }

  /// The smallest record with this key.
  [[nodiscard]] Record key() const {
    Record smallest = *this;
    smallest.limbs.back() &= ~payload_mask;
    return smallest;
  }

  [[nodiscard]] bool same_key(const Record& other) const {
    u64 difference = (limbs.back() ^ other.limbs.back()) >> PayloadBits;
    for (unsigned i = 0; i + 1 < Limbs; ++i) difference |= limbs[i] ^ other.limbs[i];
    return difference == 0;
  }

  /// Whether the two are the same in the bits that are set in `bits`.
  [[nodiscard]] bool agrees(const Record& other, const Record& bits) const {
    u64 difference = 0;
    for (unsigned i = 0; i < Limbs; ++i) difference |= (limbs[i] ^ other.limbs[i]) & bits.limbs[i];
    return difference == 0;
  }

  /// Has no branches, since a sort's comparisons cannot be predicted.
  friend bool operator<(const Record& a, const Record& b) {
    if constexpr (Limbs == 2) {
      return (u128{a.limbs[0]} << 64 | a.limbs[1]) < (u128{b.limbs[0]} << 64 | b.limbs[1]);
    }
    unsigned less = 0;
    for (unsigned i = Limbs; i-- > 0;) {
      less = (a.limbs[i] < b.limbs[i]) | ((a.limbs[i] == b.limbs[i]) & less);
    }
    return less != 0;
  }
};

}  // namespace lexrow::cpu
