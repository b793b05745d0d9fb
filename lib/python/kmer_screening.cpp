// Several tables side by side, and tables beside sequences.
#include <algorithm>
#include <vector>

#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include <lexrow/io/screening.hpp>

#include "python/kmers.hpp"

namespace lexrow::python {
namespace {

using io::KmerTable;
using Tables = std::vector<KmerTable>;
using Records = std::span<const io::SequenceRecord>;

/// Appends to `batches` a tuple of the records' names, lengths and k-mers, then lists of each
/// table's hits and medians, and the missing stretches. It is called without the GIL.
void screen(Context& context, const Tables& tables, Records records, const KmerHitOptions& options,
            nb::list& batches) {
  std::vector<std::string_view> sequences(records.size());
  std::ranges::transform(records, sequences.begin(), &io::SequenceRecord::sequence);
  std::vector<u64> lengths(records.size());
  std::ranges::transform(sequences, lengths.begin(), &std::string_view::size);
  const KmerHits found = io::count_hits(context, tables, sequences, options);

  const nb::gil_scoped_acquire while_appending;
  nb::list names;
  nb::list hits;
  nb::list medians;
  for (const io::SequenceRecord& record : records)
    names.append(nb::bytes(record.name().data(), record.name().size()));
  for (const auto& column : found.hits) hits.append(bytes_of(column));
  for (const auto& column : found.medians) medians.append(bytes_of(column));
  batches.append(nb::make_tuple(names, bytes_of(lengths), bytes_of(found.kmers), hits, medians,
                                bytes_of(found.missing)));
}

nb::list hits(Context& context, const Tables& tables, const nb::bytes& path, bool medians,
              bool missing) {
  nb::list batches;
  without_gil([&] {
    io::SequenceReader reader(context, path_of(path));
    for (Records records = reader.read(); !records.empty(); records = reader.read()) {
      screen(context, tables, records, {.medians = medians, .missing = missing}, batches);
    }
  });
  return batches;
}

/// The figures, the spectrum, and on request the batches of `screen` for the contigs.
nb::tuple assess(Context& context, const KmerTable& reads, const nb::bytes& path, u64 reliable_from,
                 bool contigs) {
  nb::list batches;
  io::AssessOptions options{.reliable_from = reliable_from};
  if (contigs)
    options.on_contigs = [&](Records records) { screen(context, {reads}, records, {}, batches); };
  const Assessment result =
      without_gil([&] { return io::assess_assembly(context, reads, path_of(path), options); });
  nb::bytearray spectrum;
  for (const auto& [copies, count, kmers] : result.spectrum)
    append(spectrum, {{copies, count, kmers}});
  const nb::tuple figures =
      nb::make_tuple(result.kmers, result.missing, result.qv, result.reliable_from, result.reliable,
                     result.found, result.completeness);
  return nb::make_tuple(figures, spectrum, batches);
}

nb::bytearray compare(Context& context, const Tables& tables) {
  return bytes_of(without_gil([&] { return io::compare_kmers(context, tables); }));
}

/// The packed k-mers, and a row of counts for each.
nb::tuple read_matrix(Context& context, const Tables& tables, u64 fewest, u64 most) {
  nb::bytearray kmers;
  nb::bytearray counts;
  const auto keep = [&](std::span<const u64> some_kmers, std::span<const u64> some_counts) {
    const nb::gil_scoped_acquire while_appending;
    append(kmers, some_kmers);
    append(counts, some_counts);
  };
  without_gil([&] {
    io::read_kmer_matrix(context, tables, keep, {.min_tables = fewest, .max_tables = most});
  });
  return nb::make_tuple(kmers, counts);
}

std::pair<u64, u64> filter(Context& context, const KmerTable& table,
                           const std::vector<nb::bytes>& paths, io::OutputFile& output,
                           io::OutputFile* mates, u64 min_hits, double min_share, bool invert) {
  const io::FilterOptions options{
      .min_hits = min_hits, .min_share = min_share, .invert = invert, .mate_output = mates};
  const auto [records, kept] =
      io::filter_sequences(context, table, paths_of(paths), output, options);
  return {kept, records};
}

}  // namespace

void bind_screening(nb::module_& module) {
  module.def("kmer_hits", hits);
  module.def("assess_assembly", assess);
  module.def("consensus_quality", consensus_quality);
  module.def("compare_kmers", compare);
  module.def("read_kmer_matrix", read_matrix);
  module.def("filter_sequences", filter, nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none(), nb::arg(), nb::arg(), nb::arg(), WithoutGil());
}

}  // namespace lexrow::python
