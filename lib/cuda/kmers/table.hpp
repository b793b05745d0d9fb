#pragma once

#include "cuda/kmers/extract.hpp"

namespace lexrow::cuda {

/// Distinct k-mers in rising order, laid out as in a `KmerBatch`.
struct KmerTable {
  Buffer<u64> kmers;
  Buffer<u64> counts;
  u64 size = 0;
};

/// The scratch that a merge takes for each k-mer that it adds, besides the tables.
constexpr u64 merging_bytes_per_kmer = 16;

/// Sorts and counts with the word module. Waits for the stream.
KmerTable count_kmers(const KmerWords& words, unsigned k, const Workspace& workspace);

/// Adds a table of fewer than 2^32 k-mers to `table`. Returns false, and spoils `table`, if it
/// would grow past `capacity`. Waits for the stream.
bool merge_into(KmerTable& table, KmerTable added, unsigned k, u64 capacity,
                const Workspace& workspace);

}  // namespace lexrow::cuda
