#pragma once

#include "cuda/kmers/extract.hpp"

namespace lexrow::cuda {

/// Distinct k-mers in rising order, laid out as in a `KmerBatch`.
struct KmerTable {
  Buffer<u64> kmers;
  Buffer<u64> counts;

  [[nodiscard]] u64 size() const { return counts.size(); }
};

/// Sorts and counts with the word module. Waits for the stream.
KmerTable count_kmers(const KmerWords& words, unsigned k, const Workspace& workspace);

/// Adds a table of fewer than 2^32 k-mers to `table`. Waits for the stream.
void merge_into(KmerTable& table, KmerTable added, unsigned k, const Workspace& workspace);

}  // namespace lexrow::cuda
