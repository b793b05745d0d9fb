// K-mer tables as text.
#pragma once

#include <string_view>

#include <lexrow/io/kmer_table.hpp>

#include "io/input.hpp"
#include "io/output.hpp"
#include "kmers/stored_table.hpp"

namespace lexrow::io {

/// Whether a text starts as `jellyfish dump` writes it: a title that is a count, and a k-mer, each
/// on a line. FASTA whose records are numbered does not, nor lines of another length than a given
/// `k`.
bool starts_like_jellyfish_dump(std::string_view start, unsigned k);

/// Reads k-mers in any order into a temporary table: lines of KMER<TAB>COUNT, bare k-mers, or
/// Jellyfish's dump. `kind` lacks its k and its strands.
kmers::TablePointer import_text(Input& input, kmers::TableKind kind, const KmerFileOptions& options,
                                kmers::TableWorkspace& workspace);

/// A line of KMER<TAB>COUNT for each k-mer, in any order.
void write_lines(Output& output, const KmerBatch& batch, const kmers::TableWorkspace& workspace);

}  // namespace lexrow::io
