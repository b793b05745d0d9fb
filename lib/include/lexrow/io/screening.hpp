// Looking up the k-mers of sequence files in a table. It is part of lexrow::io.
//
// A k-mer whose count is out of bounds is absent. No call commits its output.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <lexrow/io/files.hpp>
#include <lexrow/io/kmer_table.hpp>
#include <lexrow/io/sequences.hpp>

namespace lexrow::io {

/// Writes KMER<TAB>COUNT for each k-mer, by its canonical strand if the table is canonical.
void query_kmers(Context& context, const KmerTable& table, std::span<const std::string_view> kmers,
                 OutputFile& output, CountBounds bounds = {});

/// The same for each k-mer of a file's sequences, in their order.
void query_sequences(Context& context, const KmerTable& table, const std::string& path,
                     OutputFile& output, CountBounds bounds = {});

/// The tables are of one kind. A `SequenceReader` gives batches of a good size.
KmerHits count_hits(Context& context, const std::vector<KmerTable>& tables,
                    std::span<const std::string_view> sequences,
                    const KmerHitOptions& options = {});

struct AssessOptions {
  /// 0 takes the count after the spectrum's first valley, or else 1, with a warning.
  std::uint64_t reliable_from = 0;
  /// Is given the contigs, a batch at a time. It may use the context.
  std::function<void(std::span<const SequenceRecord> contigs)> on_contigs{};
};

/// Compares the sequences of a file with the table of the reads that they were assembled from.
Assessment assess_assembly(Context& context, const KmerTable& reads, const std::string& path,
                           const AssessOptions& options = {});

/// Two mates count as one record, with their k-mers together.
struct FilterOptions {
  CountBounds bounds{};
  std::uint64_t min_hits = 1;  ///< How many of a record's k-mers the table must hold.
  double min_share = 0;        ///< And what share of them, from 0 to 1.
  bool invert = false;         ///< Keeps the other records.
  /// Takes the records of the second file. Without it, each follows its mate.
  OutputFile* mate_output = nullptr;
};

struct FilterSummary {
  std::uint64_t records = 0;
  std::uint64_t kept = 0;
};

/// Copies the wanted records of one file, or of two files of mates, as they came. In one file,
/// neighbours are mates if their titles or BAM's flags say so.
FilterSummary filter_sequences(Context& context, const KmerTable& table,
                               const std::vector<std::string>& paths, OutputFile& output,
                               const FilterOptions& options = {});

}  // namespace lexrow::io
