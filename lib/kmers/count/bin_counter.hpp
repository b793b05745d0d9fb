#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <utility>

#include "cpu/radix/distribute.hpp"
#include "kmers/count/chains.hpp"
#include "kmers/count/super_kmers.hpp"
#include "kmers/count_filter.hpp"

namespace lexrow::kmers {

/// What one thread needs to count bins of super-k-mers. It takes a bin's cells one at a time, so
/// that its hash tables fit the cache. As in FastK, it first merges the super-k-mers that are the
/// same, and then cuts each into k-mers once.
///
/// What outgrows its memory is counted in parts, whose counts the passes add up later.
template <unsigned Limbs>
class BinCounter {
 public:
  struct Task {
    const KmerJob& job;
    const SuperKmerShape& shape;
    PageStore& store;
    Dealer& chains;
    CountFilter& filter;
    u64 largest_bin;  ///< In bytes.
  };

  BinCounter(const Task& task, unsigned member, u64 memory, base::Scratch& scratch)
      : task_(task),
        member_(member),
        capacity_(std::min(
            {memory / 2 / loaded_bytes, task.largest_bin / task.shape.bytes(1) + 1, u64{~u32{0}}})),
        table_size_(std::min({memory / 2 / table_bytes, capacity_ * task.shape.most_kmers,
                              tuning::largest_bin_table})),
        loaded_(scratch.take<SuperKmer>(capacity_)),
        cells_(scratch.take<u8>(capacity_)),
        order_(scratch.take<u32>(capacity_ + ahead)),
        slots_(scratch.take<u32>(slots_per_entry * table_size_)),
        merged_(scratch.take<Merged>(table_size_)),
        entries_(scratch.take<Entry>(table_size_)),
        masks_(task.shape.most_kmers + 1) {
    for (u64 kmers = 0; kmers < masks_.size(); ++kmers) {
      const u64 bits = 8 + 2 * (task.job.k - 1 + kmers);
      std::fill_n(masks_[kmers].limbs.begin(), bits / 64, ~u64{0});
      if (bits % 64 > 0) masks_[kmers].limbs[bits / 64] = (u64{1} << bits % 64) - 1;
    }
  }

  /// Writes the bin's k-mers to the chains, and frees its pages. Returns the number of records.
  u64 count(const Pile& bin) {
    const u64 most_loaded = bin.size() * task_.store.page_bytes() / task_.shape.bytes(1);
    const u64 reads = std::min(divide_up(most_loaded, capacity_), tuning::most_bin_reads);
    written_ = 0;
    for (u64 read = 0; read < reads; ++read) {
      count_cells(bin, cells * read / reads, cells * (read + 1) / reads, read + 1 == reads);
    }
    return written_;
  }

 private:
  /// As it is stored, less the byte for its cell and with zeros behind it.
  using SuperKmer = Record<2 * Limbs>;

  struct Merged {
    u32 place;
    u32 copies;
  };

  /// The lowest bits of `tally` are a link, as in a chain, and whether the k-mer is flipped.
  struct Entry {
    Record<Limbs> kmer;
    u64 tally;
  };

  static constexpr u64 flipped_shift = 3;
  static constexpr u64 count_shift = 4;
  static constexpr u64 cells = SuperKmerShape::cells;
  static constexpr u64 ahead = 8;
  static constexpr u64 slots_per_entry = 4;
  static constexpr u64 loaded_bytes = sizeof(SuperKmer) + sizeof(u8) + sizeof(u32);
  static constexpr u64 table_bytes = slots_per_entry * sizeof(u32) + sizeof(Merged) + sizeof(Entry);

  /// An emptied hash table with linear probing. A slot holds a place plus 1.
  struct Slots {
    Slots(u32* memory, u64 entries)
        : slots(memory), mask(std::bit_floor(entries * slots_per_entry) - 1) {
      std::fill_n(slots, mask + 1, 0);
    }

    /// The slot that `key_at` gives this key for, or else an empty one.
    template <class Key, class KeyAt>
    [[nodiscard]] [[gnu::always_inline]] u32& find(const Key& key, const KeyAt& key_at) const {
      u64 hash = 0;
      for (const u64 limb : key.limbs) hash = (hash ^ limb ^ limb >> 32) * 0x9E3779B97F4A7C15;
      u64 slot = hash >> 40 & mask;
      while (slots[slot] != 0 && !key_at(slots[slot] - 1).same_key(key)) slot = (slot + 1) & mask;
      return slots[slot];
    }

    u32* slots;
    u64 mask;
  };
  static_assert(tuning::largest_bin_table * slots_per_entry <= 1 << 24);

  void count_cells(const Pile& bin, u64 first, u64 end, bool last_read) {
    std::array<u8, PageStore::largest_page + PageStore::slack> buffer;
    u64 size = 0;
    bool whole = true;
    for (const Page& page : bin) {
      if (size + page.size / task_.shape.bytes(1) >= capacity_) {
        whole = false;
        count_loaded(std::exchange(size, 0), whole);
      }
      size = load({task_.store.get(page, buffer.data()), page.size}, first, end, size);
      if (last_read) task_.store.free({&page, 1});
    }
    count_loaded(size, whole);
  }

  /// Loads the super-k-mers of some cells behind the `size` that are there.
  u64 load(std::span<const u8> page, u64 first, u64 end, u64 size) const {
    const SuperKmerShape shape = task_.shape;
    const SuperKmer* const masks = masks_.data();
    SuperKmer* const loaded = loaded_.data();
    u8* const cell_of = cells_.data();
    for (const u8* in = page.data(); in < page.data() + page.size();) {
      const u64 cell = in[0];
      const u64 kmers = in[1];
      SuperKmer one;
      std::memcpy(&one, in + 1, sizeof one);
      for (u64 i = 0; i < one.limbs.size(); ++i) one.limbs[i] &= masks[kmers].limbs[i];
      loaded[size] = one;
      cell_of[size] = cell;
      size += cell - first < end - first;
      in += shape.bytes(kmers);
    }
    return size;
  }

  /// `whole` says that no other super-k-mer has any of their k-mers.
  void count_loaded(u64 size, bool whole) {
    std::array<u32, cells> ends{};
    u32* const order = order_.data();
    const auto cell_of = [cell = cells_.data()](u64 i) { return cell[i]; };
    cpu::count_digits(size, ends.data(), cell_of);
    std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), u32{0});
    cpu::distribute(size, ends.data(), cell_of, [=](u64 i, u64 place) { order[place] = i; });
    std::fill_n(order + size, ahead, 0);

    u64 begin = 0;
    for (const u64 end : ends) {
      for (const u64 first = begin; begin < end;) {
        const u64 before = begin;
        const auto [merged, kmers] = merge(begin, end);
        write(count_kmers(merged, kmers), whole && before == first && begin == end);
      }
    }
  }

  /// Merges super-k-mers from `begin` on, as many as the table of k-mers is sure to hold. Returns
  /// the distinct ones, and how many k-mers they have.
  std::pair<std::span<const Merged>, u64> merge(u64& begin, u64 end) const {
    const Slots slots(slots_.data(), std::min(end - begin, table_size_));
    const SuperKmer* const loaded = loaded_.data();
    const u32* const order = order_.data();
    Merged* const merged = merged_.data();
    const u64 most_kmers = table_size_ - task_.shape.most_kmers;
    u64 size = 0;
    u64 kmers = 0;
    u64 i = begin;
    for (; i < end && kmers <= most_kmers; ++i) {
      __builtin_prefetch(&loaded[order[i + ahead]]);
      const SuperKmer& one = loaded[order[i]];
      u32& slot = slots.find(one, [=](u64 place) { return loaded[merged[place].place]; });
      if (slot == 0) {
        merged[size] = {order[i], 1};
        slot = ++size;
        kmers += one.limbs[0] & 0xFF;
      } else {
        ++merged[slot - 1].copies;
      }
    }
    begin = i;
    return {{merged, size}, kmers};
  }

  /// The entries are in the order that they were first met in, so most continue the one before.
  [[nodiscard]] std::span<const Entry> count_kmers(std::span<const Merged> merged,
                                                   u64 kmers) const {
    const Slots slots(slots_.data(), kmers);
    Entry* const entries = entries_.data();
    const u64 k = task_.job.k;
    RollingKmer<Limbs> strands(k, task_.job.canonical);
    u64 size = 0;
    for (const auto [place, copies] : merged) {
      const u8* const bytes = reinterpret_cast<const u8*>(&loaded_[place]);
      const u8* const bases = bytes + 1;
      Record<Limbs> first;
      std::memcpy(&first, bases, sizeof first);
      for (u64& limb : first.limbs) limb = reverse_bases(limb);
      strands.start(first);
      u64 link = 0;
      for (u64 next = k, end = k - 1 + bytes[0];; ++next) {
        const Record<Limbs> kmer = strands.kmer();
        u32& slot = slots.find(kmer, [=](u64 entry) { return entries[entry].kmer; });
        if (slot == 0) {
          entries[size] = {kmer,
                           u64{copies} << count_shift | strands.flipped() << flipped_shift | link};
          slot = ++size;
          link = Chains::continues;
        } else {
          entries[slot - 1].tally += u64{copies} << count_shift;
          link = 0;
        }
        if (next == end) break;
        const u64 base = bases[next / 4] >> next % 4 * 2 & 3;
        strands.push(base);
        link |= base;
      }
    }
    return {entries, size};
  }

  /// Counts that are `final` and unwanted need no sorting, and only go into the spectrum.
  void write(std::span<const Entry> entries, bool final) {
    const CountBounds bounds = final ? task_.filter.bounds() : CountBounds{};
    ChainWriter<Limbs> writer(task_.job.k, task_.chains, member_);
    u64 link_mask = 0;
    for (const auto& [kmer, tally] : entries) {
      const u64 count = tally >> count_shift;
      if (bounds.hold(count)) {
        writer.write(kmer, tally >> flipped_shift & 1, tally & link_mask, count);
        link_mask = Chains::continues | Chains::base_mask;
      } else {
        task_.filter.note(count, member_);
        link_mask = 0;
      }
    }
    written_ += writer.records();
  }

  const Task& task_;
  unsigned member_;
  u64 capacity_;    // Of super-k-mers.
  u64 table_size_;  // Of k-mers.
  base::Buffer<SuperKmer> loaded_;
  base::Buffer<u8> cells_;
  base::Buffer<u32> order_;  // The loaded ones by cell.
  base::Buffer<u32> slots_;
  base::Buffer<Merged> merged_;
  base::Buffer<Entry> entries_;
  std::vector<SuperKmer> masks_;  // By number of k-mers, the bits that are in use.
  u64 written_ = 0;
};

}  // namespace lexrow::kmers
