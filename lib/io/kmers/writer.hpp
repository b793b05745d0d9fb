#pragma once

#include <functional>
#include <string>
#include <string_view>

#include <lexrow/kmers.hpp>

#include "io/output.hpp"

namespace lexrow::io::kmer_tables {

enum class OutputFormat { text, kff, none };

/// KFF for a name that ends in ".kff", perhaps with a codec's suffix after it. Otherwise text.
OutputFormat format_of_path(std::string_view path);

/// Passes batches to its argument, in rising order.
using Producer = std::function<void(const KmerCounter::Sink&)>;

void write_table(Output& output, OutputFormat format, unsigned k, bool canonical,
                 const Environment& environment, const Producer& produce);

/// A line of KMER<TAB>COUNT for each k-mer, in any order.
void write_lines(Output& output, const KmerBatch& batch, const Environment& environment);

/// A line of COUNT KMERS for each count that occurs. As in `jellyfish histo`, every count above
/// `highest` is listed as one more than that.
void write_histogram(Output& output, const KmerSummary& summary, u64 highest);

/// What a thread formats at a time.
u64 block_bytes(const Environment& environment);

}  // namespace lexrow::io::kmer_tables
