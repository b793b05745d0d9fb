// From letters to k-mers that are packed as in a `KmerBatch`.
#pragma once

#include <string_view>

#include "base/basics.hpp"

namespace lexrow::io::kmer_tables {

/// Returns whether all the letters were bases.
bool pack_kmer(std::string_view letters, u64* kmer);

/// Whether the k-mer is not above its reverse complement.
bool is_canonical(const u64* kmer, unsigned k);

/// Writes the k-mers of a text in their order, and returns their number. `kmers` has room for one
/// at every place where one could start.
u64 extract_kmers(std::string_view text, unsigned k, bool canonical, u64* kmers);

}  // namespace lexrow::io::kmer_tables
