#pragma once

#include <cstring>
#include <vector>

#include "cpu/radix/splitters.hpp"
#include "kmers/count/source.hpp"
#include "kmers/count/tuning.hpp"

namespace lexrow::kmers {

/// A stored record lacks the upper bytes of a last limb that holds only the weight.
template <unsigned Limbs>
u64 shelved_bytes(unsigned k) {
  return sizeof(u64) * kmer_limbs(k) + (Limbs > kmer_limbs(k) ? Weight::bits / 8 : 0);
}

/// The records of one range of keys, which one scan has taken from a larger source.
template <unsigned Limbs>
struct Shelf {
  KmerRange<Limbs> range;
  u64 lowest = 0;  ///< The count of the range's lowest k-mer, which has no records.
  Pile pages{};
};

template <unsigned Limbs>
class ShelfSource final : public PileSource<Limbs> {
 public:
  ShelfSource(const Pile& pages, const PageStore& store, unsigned k, Weight of_records)
      : PileSource<Limbs>(
            {of_records, bytes_of(pages) / shelved_bytes<Limbs>(k), pages.size(),
             store.page_bytes() / shelved_bytes<Limbs>(k) + 1, tuning::shelf_scans, 1},
            store, pages),
        record_bytes_(shelved_bytes<Limbs>(k)) {}

 private:
  static u64 bytes_of(const Pile& pages) {
    u64 bytes = 0;
    for (const Page page : pages) bytes += page.size;
    return bytes;
  }

  [[nodiscard]] Sieve<Limbs> read_page(std::span<const u8> page,
                                       Sieve<Limbs> given) const override {
    Sieve<Limbs> sieve = given;  // This copy stays in registers.
    const u64 step = record_bytes_;
    const u64 stored_bits = ~u64{0} >> 8 * (sizeof(Record<Limbs>) - step);
    for (u64 i = 0; i < page.size(); i += step) {
      Record<Limbs> record;
      std::memcpy(&record, page.data() + i, sizeof record);
      record.limbs.back() &= stored_bits;
      sieve.offer(record);
    }
    return sieve;
  }

  u64 record_bytes_;
};

/// What each member of the team takes for `fill_shelves`, beside its hands.
template <unsigned Limbs>
u64 shelving_bytes(const Source<Limbs>& source) {
  return (source.chunk_records + 64) * (sizeof(Record<Limbs>) + sizeof(u16));
}

/// Scans the source once. The shelves' ranges follow one another.
template <unsigned Limbs>
void fill_shelves(std::span<Shelf<Limbs>> shelves, const Source<Limbs>& source, unsigned k,
                  PageStore& store, const cpu::Team& team) {
  using Kmer = Record<Limbs>;
  constexpr u64 chunks_per_task = 16;
  std::vector<Kmer> lowest(shelves.size());
  for (u64 i = 1; i < shelves.size(); ++i) lowest[i] = shelves[i].range.lowest;
  const cpu::Splitters<Kmer> splitters(lowest);
  const KmerRange<Limbs> range{shelves.front().range.lowest, shelves.back().range.highest};
  const u64 record_bytes = shelved_bytes<Limbs>(k);
  const Weight weight = source.weight;

  Dealer dealer(store, shelves.size(), team);
  const cpu::TeamBuffers<Kmer> records(team, source.chunk_records);
  const cpu::TeamBuffers<u16> shelf_of(team, source.chunk_records);
  std::vector<std::vector<u64>> counts(team.size(), std::vector<u64>(shelves.size() + 8));
  team.for_each(divide_up(source.chunks, chunks_per_task), [&](u64 task, unsigned member) {
    const u64 end = std::min((task + 1) * chunks_per_task, source.chunks);
    for (u64 chunk = task * chunks_per_task; chunk < end; ++chunk) {
      const Sieve<Limbs> found = source.read(chunk, chunk + 1, {range, weight, records[member]});
      counts[member][0] += found.lowest;
      splitters.classify(found.kept, found.size, shelf_of[member]);
      for (u64 i = 0; i < found.size; ++i) {
        const Kmer record = found.kept[i];
        const u64 shelf = shelf_of[member][i];
        if (weight.key(record).same_key(lowest[shelf])) [[unlikely]] {
          counts[member][shelf] += weight.count(record);
          continue;
        }
        Dealer::Hand& hand = dealer.hand(member, shelf, record_bytes);
        std::memcpy(hand.end, &record, sizeof record);
        hand.end += record_bytes;
      }
    }
  });
  std::vector<Pile> piles = std::move(dealer).finish();
  for (u64 i = 0; i < shelves.size(); ++i) {
    shelves[i].pages = std::move(piles[i]);
    for (const std::vector<u64>& of_member : counts) shelves[i].lowest += of_member[i];
  }
}

}  // namespace lexrow::kmers
