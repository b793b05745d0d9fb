// The k-mers of real genomes crowd in parts of the key space, where a search by order takes several
// reads of memory. A hash takes one.
#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>

#include "kmers/run_index.hpp"

namespace lexrow::kmers {
namespace {

constexpr u64 kmers_per_task = 1 << 12;
constexpr u64 lines_per_task = 1 << 15;
constexpr u64 kmers_in_flight = 32;

/// A line of the cache. What it cannot hold goes on to the next.
struct alignas(64) Line {
  static constexpr u32 slots = 5;
  static constexpr u64 typical_load = 3;

  std::array<u64, slots> hashes;
  std::array<u32, slots> values;  ///< 0 in a free slot.
  u32 arrivals;
};

/// Where a hash stands for its k-mer and counts are narrow, a value is the count. Otherwise it is
/// the number, from 1, of an entry that holds the k-mer and the count.
bool needs_entries(const RecordLayout& layout) {
  return kmer_limbs(layout.k) > 1 || layout.count_bytes > sizeof(u32);
}

u64 lines_for(const KmerRun& run) { return run.size / Line::typical_load + 1; }

class HashIndex final : public RunIndex {
 public:
  HashIndex(const KmerRun& run, TableWorkspace& workspace)
      : limbs_(kmer_limbs(run.layout.k)),
        lines_(memory_.take<Line>(lines_for(run))),
        entries_(memory_.take<u64>(needs_entries(run.layout) ? run.size * (limbs_ + 1) : 0)) {
    workspace.pool.for_ranges(lines_.size(), lines_per_task, [&](u64 begin, u64 end, unsigned) {
      std::memset(&lines_[begin], 0, (end - begin) * sizeof(Line));
    });
    u64 first = 0;
    merge_runs({&run, 1}, workspace.merging(), [&](const KmerBatch& batch) {
      for_hashes(batch.kmers.data(), batch.counts.size(), workspace.pool, [&](u64 i, u64 hash) {
        if (entries_.size() == 0) return insert(hash, batch.counts[i]);
        *std::copy_n(&batch.kmers[i * limbs_], limbs_, entry(first + i + 1)) = batch.counts[i];
        insert(hash, first + i + 1);
      });
      first += batch.counts.size();
    });
  }

  [[nodiscard]] bool reads_file() const override { return false; }

  void lookup(const u64* kmers, std::span<u64> counts, TableWorkspace& workspace) const override {
    if (entries_.size() == 0) {
      for_hashes(kmers, counts.size(), workspace.pool,
                 [&](u64 i, u64 hash) { counts[i] = find_count(hash); });
    } else {
      for_hashes(kmers, counts.size(), workspace.pool,
                 [&](u64 i, u64 hash) { counts[i] = find_entry(hash, kmers + i * limbs_); });
    }
  }

 private:
  [[nodiscard]] Line* home(u64 hash) const {
    return &lines_[__uint128_t{hash} * lines_.size() >> 64];
  }
  [[nodiscard]] Line* after(Line* line) const {
    return line == &lines_[lines_.size() - 1] ? lines_.data() : line + 1;
  }
  [[nodiscard]] u64* entry(u64 number) const { return &entries_[(number - 1) * (limbs_ + 1)]; }

  /// Calls `visit(i, hash)` for each k-mer, on all threads, a while after asking for its line.
  template <class Visit>
  void for_hashes(const u64* kmers, u64 count, base::ThreadPool& pool, const Visit& visit) const {
    pool.for_ranges(count, kmers_per_task, [&](u64 begin, u64 end, unsigned /*thread*/) {
      std::array<u64, kmers_in_flight> hashes;
      for (u64 i = begin; i < end + kmers_in_flight; ++i) {
        u64& hash = hashes[i % kmers_in_flight];
        if (i >= begin + kmers_in_flight) visit(i - kmers_in_flight, hash);
        if (i < end) __builtin_prefetch(home(hash = hash_of(kmers + i * limbs_, limbs_)));
      }
    });
  }

  void insert(u64 hash, u32 value) const {
    for (Line* line = home(hash);; line = after(line)) {
      const u32 slot = std::atomic_ref(line->arrivals).fetch_add(1, std::memory_order_relaxed);
      if (slot >= Line::slots) continue;
      line->hashes[slot] = hash;
      line->values[slot] = value;
      return;
    }
  }

  // A branch on which slot matches, or on whether any does, would often fail.
  [[nodiscard]] u64 find_count(u64 hash) const {
    for (Line* line = home(hash);; line = after(line)) {
      u32 count = 0;
      for (u32 i = 0; i < Line::slots; ++i)
        count |= line->values[i] & -u32{line->hashes[i] == hash};
      if (count + u64{line->arrivals <= Line::slots} > 0) return count;
    }
  }

  [[nodiscard]] u64 find_entry(u64 hash, const u64* kmer) const {
    for (Line* line = home(hash);; line = after(line)) {
      for (u32 i = 0; i < Line::slots; ++i) {
        if (line->hashes[i] != hash || line->values[i] == 0) continue;
        const u64* const found = entry(line->values[i]);
        if (std::equal(kmer, kmer + limbs_, found)) return found[limbs_];
      }
      if (line->arrivals <= Line::slots) return 0;
    }
  }

  u64 limbs_;
  base::Scratch memory_{base::make_host_allocator(), 0};
  base::Buffer<Line> lines_;
  base::Buffer<u64> entries_;
};

}  // namespace

std::unique_ptr<RunIndex> make_hash_index(const KmerRun& run, TableWorkspace& workspace) {
  const u64 entries = needs_entries(run.layout) ? run.size * kmer_entry_bytes(run.layout.k) : 0;
  const u64 bytes = lines_for(run) * sizeof(Line) + entries;
  if (bytes > std::min(workspace.memory / 8, largest_index)) return nullptr;
  return std::make_unique<HashIndex>(run, workspace);
}

}  // namespace lexrow::kmers
