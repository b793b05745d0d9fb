#pragma once

#include <array>
#include <span>

#include "core/kmer_accumulator.hpp"
#include "cpu/radix/record.hpp"

namespace lexrow::cpu {

inline constexpr std::array<u8, 256> base_codes = [] {
  std::array<u8, 256> codes{};
  for (unsigned letter = 0; letter < codes.size(); ++letter)
    codes[letter] = core::base_code(letter);
  return codes;
}();

/// The last k bases of a text, packed as in a batch, and their reverse complement.
template <unsigned Limbs>
class KmerWindow {
 public:
  explicit KmerWindow(unsigned k) : k_(k), last_base_(u64{1} << (64 * Limbs - 2 * k)) {}

  void push(u8 letter) {
    const u64 code = base_codes[letter];
    run_ = (run_ + 1) & (code / core::not_a_base - 1);
    auto& forward = forward_.limbs;
    for (unsigned i = 0; i + 1 < Limbs; ++i) forward[i] = forward[i] << 2 | forward[i + 1] >> 62;
    forward.back() = forward.back() << 2 | (code & 3) * last_base_;
    auto& reverse = reverse_.limbs;
    for (unsigned i = Limbs - 1; i > 0; --i) reverse[i] = reverse[i] >> 2 | reverse[i - 1] << 62;
    reverse.front() = reverse.front() >> 2 | ~code << 62;
    reverse.back() &= -last_base_;
  }

  [[nodiscard]] bool holds_only_bases() const { return run_ >= k_; }

  /// It selects with a mask, since a branch on the smaller strand would fail half of the time.
  [[nodiscard]] Record<Limbs> kmer(bool canonical) const {
    const u64 reversed = -u64{canonical && reverse_ < forward_};
    Record<Limbs> chosen = forward_;
    for (unsigned i = 0; i < Limbs; ++i) {
      chosen.limbs[i] ^= (forward_.limbs[i] ^ reverse_.limbs[i]) & reversed;
    }
    return chosen;
  }

 private:
  u64 k_;
  u64 last_base_;  // The lower of its two bits in the last limb.
  u64 run_ = 0;
  Record<Limbs> forward_{};
  Record<Limbs> reverse_{};
};

/// Writes the k-mers of at least k bytes of text, and returns their number. `kmers` has room for
/// one at every place.
template <unsigned Limbs>
u64 extract_kmers(std::span<const u8> text, core::KmerJob job, Record<Limbs>* kmers) {
  KmerWindow<Limbs> window(job.k);
  for (const u8 letter : text.first(job.k - 1)) window.push(letter);
  u64 count = 0;
  for (const u8 letter : text.subspan(job.k - 1)) {
    window.push(letter);
    kmers[count] = window.kmer(job.canonical);
    count += window.holds_only_bases();
  }
  return count;
}

}  // namespace lexrow::cpu
