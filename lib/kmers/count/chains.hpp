// Distinct k-mers with their counts, at about two bytes each. Most of them continue the k-mer
// before them by one base, and such a link is a single byte: the base, a flag, and a small weight.
// A larger weight follows in two bytes, and a k-mer that starts a chain follows whole.
#pragma once

#include <cstring>

#include "kmers/count/source.hpp"
#include "kmers/count/tuning.hpp"
#include "kmers/rolling_kmer.hpp"
#include "kmers/table_builder.hpp"

namespace lexrow::kmers {

struct Chains {
  static constexpr u64 base_mask = 3;
  static constexpr u64 continues = 4;
  static constexpr unsigned weight_shift = 3;
  static constexpr u64 small_weights = 32;

  Pile pages;
  u64 records = 0;
};

/// Writes chains to the only pile of a dealer.
template <unsigned Limbs>
class ChainWriter {
 public:
  ChainWriter(unsigned k, Dealer& dealer, unsigned member)
      : k_(k), dealer_(dealer), member_(member) {}

  [[nodiscard]] u64 records() const { return records_; }

  /// `link` is the last base, and whether it continues the k-mer that was written last. That holds
  /// for the strand that was read, which is not `kmer` if it is `flipped`.
  [[gnu::always_inline]] void write(Record<Limbs> kmer, bool flipped, u64 link, u64 count) {
    Weight::split(count, [&](u64 weight) {
      Dealer::Hand& hand = dealer_.hand(member_, 0, 3 + sizeof kmer);
      u8* out = hand.end;
      if (out == hand.begin) link = 0;
      const bool small = weight < Chains::small_weights;
      *out = link | (small ? weight : 0) << Chains::weight_shift;
      const u16 whole = weight;
      std::memcpy(out + 1, &whole, sizeof whole);
      out += small ? 1 : 3;
      if ((link & Chains::continues) == 0) {
        Record<Limbs> strands[2] = {kmer, kmer};
        reverse_complement(strands[1].limbs, k_);
        std::memcpy(out, &strands[flipped], sizeof kmer);
        out += sizeof kmer;
      }
      hand.end = out;
      link = 0;
      ++records_;
    });
  }

 private:
  unsigned k_;
  Dealer& dealer_;
  unsigned member_;
  u64 records_ = 0;
};

/// `Limbs` is that of a k-mer, and `Wide` that of a k-mer with its weight.
template <unsigned Limbs, unsigned Wide>
class ChainSource final : public PileSource<Wide> {
 public:
  ChainSource(const Chains& chains, const PageStore& store, const KmerJob& job)
      : PileSource<Wide>({Weight(true), chains.records, chains.pages.size(), store.page_bytes(),
                          tuning::chain_scans, tuning::chain_passes},
                         store, chains.pages),
        job_(job) {}

 private:
  [[nodiscard]] Sieve<Wide> read_page(std::span<const u8> page, Sieve<Wide> given) const override {
    Sieve<Wide> sieve = given;  // This copy stays in registers.
    sieve.weight = Weight(true);
    RollingKmer<Limbs> strands(job_.k, job_.canonical);
    for (const u8* in = page.data(); in < page.data() + page.size();) {
      const u64 link = *in++;
      u16 carried = link >> Chains::weight_shift;
      if (carried == 0) {
        std::memcpy(&carried, in, sizeof carried);
        in += sizeof carried;
      }
      if ((link & Chains::continues) != 0) {
        strands.push(link & Chains::base_mask);
      } else {
        Record<Limbs> first;
        std::memcpy(&first, in, sizeof first);
        in += sizeof first;
        strands.start(first);
      }
      Record<Wide> record{};
      std::ranges::copy(strands.kmer().limbs, record.limbs.begin());
      record.limbs.back() |= carried;
      sieve.offer(record);
    }
    return sieve;
  }

  KmerJob job_;
};

}  // namespace lexrow::kmers
