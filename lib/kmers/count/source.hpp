// What a pass reads. Its records are k-mers, which may carry a weight in their lowest bits.
#pragma once

#include <algorithm>
#include <vector>

#include "base/sample.hpp"
#include "cpu/team.hpp"
#include "kmers/count/pages.hpp"
#include "kmers/count/ranges.hpp"

namespace lexrow::kmers {

using cpu::Record;

/// A count in 16 bits: a digit of 14, and above it that digit's place. So a count takes at most
/// four records, and nearly always one.
struct Weight {
  static constexpr unsigned bits = 16;
  static constexpr unsigned digit_bits = 14;
  static constexpr u64 digit_mask = (1 << digit_bits) - 1;

  /// The limbs of a k-mer with a weight.
  static constexpr unsigned limbs(unsigned k) { return divide_up(2 * k + bits, 64); }

  /// Calls `take(weight)` for each of the weights that add up to the count.
  template <class Take>
  static void split(u64 count, const Take& take) {
    for (u64 place = 0; count > 0; ++place, count >>= digit_bits) {
      if (const u64 digit = count & digit_mask) take(place << digit_bits | digit);
    }
  }

  /// Every record of a source has a weight, or none has and each counts once.
  explicit Weight(bool present) : mask(present ? (1 << bits) - 1 : 0) {}

  template <unsigned Limbs>
  [[nodiscard]] Record<Limbs> key(Record<Limbs> record) const {
    record.limbs.back() &= ~mask;
    return record;
  }

  template <unsigned Limbs>
  [[nodiscard]] u64 count(const Record<Limbs>& record) const {
    const u64 weight = (record.limbs.back() & mask) | u64{mask == 0};
    return (weight & digit_mask) << digit_bits * (weight >> digit_bits);
  }

  u64 mask;
};

/// Keeps the records of a range. Those of its lowest k-mer are only counted, so they take no room
/// however many they are.
template <unsigned Limbs>
struct Sieve {
  /// It writes one record past those that it keeps.
  [[gnu::always_inline]] void offer(const Record<Limbs>& record) {
    kept[size] = record;
    const Record<Limbs> key = weight.key(record);
    if (key.same_key(range.lowest)) [[unlikely]] {
      lowest += weight.count(record);
    }
    size += u64{range.lowest < key} & u64{!(range.highest < key)};
  }

  KmerRange<Limbs> range;
  Weight weight;
  Record<Limbs>* kept;
  u64 size = 0;
  u64 lowest = 0;
};

struct SourceShape {
  Weight weight;
  u64 records;
  u64 chunks;
  u64 chunk_records;  ///< No chunk has as many.
  u64 scans;          ///< How many more of them cost as much as to put it on shelves.
  u64 passes;         ///< As many as are best with memory to spare.
};

/// Records in chunks, which many threads may read at once.
template <unsigned Limbs>
class Source : public SourceShape {
 public:
  using Kmers = std::vector<Record<Limbs>>;

  explicit Source(const SourceShape& shape) : SourceShape(shape) {}
  virtual ~Source() = default;

  /// Offers the records of some chunks to the sieve, and returns it.
  [[nodiscard]] virtual Sieve<Limbs> read(u64 begin, u64 end, Sieve<Limbs> sieve) const = 0;

  /// Draws about `size` records, and returns the keys of those in the range, for each thread.
  [[nodiscard]] virtual std::vector<Kmers> draw(const KmerRange<Limbs>& range, u64 size,
                                                const cpu::HostWorkspace& workspace) const = 0;
};

/// A source whose chunks are the pages of a pile.
template <unsigned Limbs>
class PileSource : public Source<Limbs> {
 public:
  using Kmers = Source<Limbs>::Kmers;

  PileSource(const SourceShape& shape, const PageStore& store, const Pile& pile)
      : Source<Limbs>(shape), store_(store), pile_(pile) {}

  [[nodiscard]] Sieve<Limbs> read(u64 begin, u64 end, Sieve<Limbs> sieve) const final {
    std::array<u8, PageStore::largest_page + PageStore::slack> buffer;
    for (const Page page : std::span(pile_).subspan(begin, end - begin)) {
      sieve = read_page({store_.get(page, buffer.data()), page.size}, sieve);
    }
    return sieve;
  }

  // A page has to be read from its start, so a large pile is known by some of its pages.
  [[nodiscard]] std::vector<Kmers> draw(const KmerRange<Limbs>& range, u64 size,
                                        const cpu::HostWorkspace& workspace) const final {
    const u64 wanted = std::max(
        {fewest_drawn_pages, pile_.size() / 16, size * bytes_per_draw / store_.page_bytes()});
    const base::Sample pages{std::min(wanted, pile_.size()), pile_.size()};
    const double stride = std::max(1.0, 1.0 * this->records * pages.size / pile_.size() / size);
    const u64 member_bytes = 2 * this->chunk_records * sizeof(Record<Limbs>);
    const cpu::Team team(workspace, workspace.scratch.available() / member_bytes);
    const cpu::TeamBuffers<Record<Limbs>> buffers(team, this->chunk_records);
    std::vector<Kmers> found(team.size());
    team.for_each(pages.size, [&](u64 i, unsigned member) {
      const auto all = read(pages[i], pages[i] + 1, {range, this->weight, buffers[member]});
      for (double place = stride * base::draw(i, 1024) / 1024; place < all.size; place += stride) {
        found[member].push_back(this->weight.key(all.kept[static_cast<u64>(place)]));
      }
    });
    return found;
  }

 private:
  static constexpr u64 fewest_drawn_pages = 64;
  static constexpr u64 bytes_per_draw = 64;

  [[nodiscard]] virtual Sieve<Limbs> read_page(std::span<const u8> page,
                                               Sieve<Limbs> sieve) const = 0;

  const PageStore& store_;
  const Pile& pile_;
};

}  // namespace lexrow::kmers
