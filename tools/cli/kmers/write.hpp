#pragma once

#include <lexrow/kmers.hpp>

#include "cli/io/output.hpp"

namespace lexrow::cli {

/// A line of KMER<TAB>COUNT for each k-mer.
void write_batch(const KmerBatch& batch, Output& output);

/// A line of COUNT KMERS for each count that occurs. As in `jellyfish histo`, every count above
/// 10,000 is listed as 10,001.
void write_histogram(const KmerSummary& summary, Output& output);

}  // namespace lexrow::cli
