#pragma once

#include <algorithm>
#include <array>
#include <atomic>

#include "kmers/run_index.hpp"
#include "kmers/stored_table.hpp"

namespace lexrow::kmers {

/// Rules out about 99 of 100 k-mers that a table lacks, with one read of memory each.
class BloomFilter {
 public:
  static constexpr u64 bytes_per_kmer = 2;

  /// Reads the table through.
  BloomFilter(const StoredTable& table, CountBounds bounds, TableWorkspace& workspace)
      : limbs_(kmer_limbs(table.kind().k)),
        cells_(workspace.scratch.take<u64>(table.size() * bytes_per_kmer / sizeof(u64) + 1)) {
    std::ranges::fill(cells_.span(), 0);
    table.read(workspace, [&](const KmerBatch& batch) {
      workspace.pool.for_ranges(
          batch.counts.size(), 1 << 14, [&](u64 i, u64 end, unsigned /*thread*/) {
            for (; i < end; ++i) {
              __builtin_prefetch(&cell(hash(&batch.kmers[std::min(i + ahead, end - 1) * limbs_])));
              if (!bounds.hold(batch.counts[i])) continue;
              const u64 code = hash(&batch.kmers[i * limbs_]);
              std::atomic_ref(cell(code)).fetch_or(bits(code), std::memory_order_relaxed);
            }
          });
    });
  }

  /// Moves the k-mers that the table may hold to the front, and returns their number.
  u64 sift(u64* kmers, u64 count) const {
    const u64 limbs = limbs_;
    u64 kept = 0;
    std::array<u64, 128> codes;
    for (u64 first = 0; first < count; first += codes.size()) {
      const u64 size = std::min(codes.size(), count - first);
      for (u64 i = 0; i < size; ++i) {
        codes[i] = hash(kmers + (first + i) * limbs);
        __builtin_prefetch(&cell(codes[i]));
      }
      for (u64 i = 0; i < size; ++i) {
        if ((bits(codes[i]) & ~cell(codes[i])) != 0) continue;
        for (u64 j = 0; j < limbs; ++j) kmers[kept * limbs + j] = kmers[(first + i) * limbs + j];
        ++kept;
      }
    }
    return kept;
  }

 private:
  static constexpr u64 ahead = 16;

  [[nodiscard]] u64 hash(const u64* kmer) const { return hash_of(kmer, limbs_); }

  // The high bits of a hash choose the cell, and the low ones three bits of that.
  [[nodiscard]] u64& cell(u64 code) const {
    return cells_[__uint128_t{code} * cells_.size() >> 64];
  }
  static u64 bits(u64 code) {
    return u64{1} << code % 64 | u64{1} << (code >> 6) % 64 | u64{1} << (code >> 12) % 64;
  }

  u64 limbs_;
  base::Buffer<u64> cells_;
};

}  // namespace lexrow::kmers
