#pragma once

#include <span>

#include <lexrow/kmers.hpp>

#include "base/scratch.hpp"
#include "base/thread_pool.hpp"

namespace lexrow::kmers {

/// The bytes of a k-mer and its count.
constexpr u64 kmer_entry_bytes(unsigned k) { return 8 * (kmer_limbs(k) + 1); }

/// Lets threads build one batch when none knows beforehand how long its part will be. Each writes
/// to a range that is surely long enough, and `join` closes the gaps.
class KmerParts {
 public:
  struct Part {
    u64 begin = 0;
    u64 size = 0;
  };

  /// Takes twice `capacity` entries from the scratch.
  KmerParts(unsigned k, u64 capacity, base::Scratch& scratch);

  [[nodiscard]] u64* kmers(u64 place) const { return kmers_.data() + place * kmer_limbs(k_); }
  [[nodiscard]] u64* counts(u64 place) const { return counts_.data() + place; }

  /// Passes the parts to `sink` as one batch, unless they are all empty.
  void join(std::span<const Part> parts, base::ThreadPool& pool,
            const KmerCounter::Sink& sink) const;

 private:
  unsigned k_;
  u64 capacity_;
  base::Buffer<u64> kmers_;  // The parts, then the joined batch.
  base::Buffer<u64> counts_;
};

}  // namespace lexrow::kmers
