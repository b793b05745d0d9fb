// Looking up the k-mers of sequences in a table. A count outside the bounds reads as 0.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/kmers/table.hpp"
#include "io/output.hpp"

namespace lexrow::io::kmer_tables {

/// Packs the k-mers as the table spells them. Each must be k bases.
std::vector<u64> pack_queries(const Table::Kind& kind, std::span<const std::string_view> kmers);

/// Writes KMER<TAB>COUNT for each of the packed k-mers.
void query_kmers(const Table& table, CountBounds bounds, std::span<const u64> kmers, Output& output,
                 Workspace& workspace);

/// The same for each k-mer of a sequence file, in their order.
void query_file(const Table& table, CountBounds bounds, const std::string& path, Output& output,
                Workspace& workspace);

struct FilterOptions {
  CountBounds bounds{};
  u64 min_hits = 1;  ///< Of a record, or of two mates together.
  bool invert = false;
};

struct FilterSummary {
  u64 records = 0;  ///< Two mates count as one.
  u64 kept = 0;
};

/// Copies the wanted records of one file, or of two files of mates. With two files and one output,
/// mates follow one another.
FilterSummary filter_records(const Table& table, const FilterOptions& options,
                             std::span<const std::string> paths, std::span<Output* const> outputs,
                             Workspace& workspace);

}  // namespace lexrow::io::kmer_tables
