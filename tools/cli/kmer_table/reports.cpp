#include "cli/kmer_table/reports.hpp"

#include <utility>

#include "cli/kmer_table/row.hpp"

namespace lexrow::cli::kmer_table {
namespace {

Decimal share(u64 part, u64 whole) {
  return {whole > 0 ? static_cast<double>(part) / whole : NAN, 6};
}

std::string digits_of(__uint128_t number) {
  return (number < 10 ? "" : digits_of(number / 10)) + static_cast<char>('0' + number % 10);
}

void write_fields(io::OutputFile& output,
                  std::initializer_list<std::pair<const char*, std::string>> fields) {
  for (const auto& [name, value] : fields) output.write(name + (": " + value) + '\n');
}

}  // namespace

Reports::Reports(const Request& request, Session& session)
    : request_(request),
      session_(session),
      output_(*outputs_.open(session.settings.output, request.action == Action::filter
                                                          ? io::Content::sequences
                                                          : io::Content::report)) {}

void Reports::write(std::vector<io::KmerTable> tables) {
  constexpr std::pair<Action, void (Reports::*)()> actions[] = {
      {Action::stats, &Reports::stats},   {Action::compare, &Reports::compare},
      {Action::matrix, &Reports::matrix}, {Action::query, &Reports::query},
      {Action::hits, &Reports::hits},     {Action::filter, &Reports::filter},
      {Action::assess, &Reports::assess}};
  tables_ = std::move(tables);
  for (const auto& [action, run] : actions) {
    if (action == request_.action) (this->*run)();
  }
  outputs_.commit();
}

void Reports::stats() {
  const io::KmerTable& table = tables_.front();
  u64 distinct = 0;
  __uint128_t total = 0;
  for (const auto& [count, kmers] : table.read(context_, [](const KmerBatch&) {}).spectrum) {
    distinct += bounds_.hold(count) ? kmers : 0;
    total += bounds_.hold(count) ? __uint128_t{count} * kmers : 0;
  }
  write_fields(output_, {{"k", std::to_string(table.k())},
                         {"canonical", !table.knows_strands() ? "unknown"
                                       : table.canonical()    ? "yes"
                                                              : "no"},
                         {"distinct", std::to_string(distinct)},
                         {"total", digits_of(total)}});
  if (!table.knows_compression() || table.compressed_homopolymers()) {
    write_fields(output_, {{"homopolymers", table.knows_compression() ? "compressed" : "unknown"}});
  }
}

void Reports::compare() {
  const std::vector<io::KmerOverlap> overlaps = io::compare_kmers(context_, tables_, bounds_);
  Row("a", "b", "shared", "only_a", "only_b", "jaccard", "a_in_b", "b_in_a").write_to(output_);
  for (const auto& [a, b, both, only_a, only_b] : overlaps) {
    Row(request_.tables[a], request_.tables[b], both, only_a, only_b,
        share(both, both + only_a + only_b), share(both, both + only_a), share(both, both + only_b))
        .write_to(output_);
  }
}

void Reports::matrix() {
  Row heading("kmer");
  for (const std::string& name : request_.tables) heading.add(name);
  heading.write_to(output_);
  io::write_kmer_matrix(context_, tables_, output_, request_.matrix);
}

void Reports::query() {
  const std::vector<std::string_view> kmers(request_.kmers.begin(), request_.kmers.end());
  io::query_kmers(context_, tables_.front(), kmers, output_, bounds_);
  for (const std::string& path : request_.sequences) {
    io::query_sequences(context_, tables_.front(), path, output_, bounds_);
  }
}

/// Also writes the BED file, if there is one.
KmerHits Reports::screen(std::span<const io::SequenceRecord> records) {
  std::vector<std::string_view> sequences(records.size());
  std::ranges::transform(records, sequences.begin(), &io::SequenceRecord::sequence);
  KmerHits found =
      io::count_hits(context_, tables_, sequences, {bounds_, request_.median, bed_ != nullptr});
  for (const auto& [record, begin, end] : found.missing)
    Row(records[record].name(), begin, end).write_to(*bed_);
  return found;
}

void Reports::hits() {
  Row heading("name", "length", "kmers");
  for (const std::string& name : request_.tables) heading.add(name);
  for (u64 i = 0; request_.median && i < tables_.size(); ++i)
    heading.add("median:" + request_.tables[i]);
  heading.write_to(output_);
  for (const std::string& path : request_.sequences) {
    io::SequenceReader reader(context_, path);
    for (auto records = reader.read(); !records.empty(); records = reader.read()) {
      const KmerHits found = screen(records);
      session_.log.on_phase("write");
      for (u64 i = 0; i < records.size(); ++i) {
        Row row(records[i].name(), records[i].sequence.size(), found.kmers[i]);
        for (const auto& hits : found.hits) row.add(hits[i]);
        for (const auto& medians : found.medians) row.add(Decimal{medians[i]});
        row.write_to(output_);
      }
      session_.log.on_phase("read");
    }
  }
}

void Reports::filter() {
  io::FilterOptions options = request_.filter;
  options.mate_output = mates_;
  const auto [records, kept] =
      io::filter_sequences(context_, tables_.front(), request_.sequences, output_, options);
  session_.log.on_detail(std::to_string(kept) + " of " + std::to_string(records) + " records kept");
}

void Reports::assess() {
  io::AssessOptions options{.reliable_from = request_.reliable_from};
  if (contigs_ != nullptr) Row("name", "length", "kmers", "missing", "qv").write_to(*contigs_);
  if (contigs_ != nullptr || bed_ != nullptr) {
    options.on_contigs = [&](std::span<const io::SequenceRecord> contigs) {
      const KmerHits found = screen(contigs);
      for (u64 i = 0; contigs_ != nullptr && i < contigs.size(); ++i) {
        const u64 missing = found.kmers[i] - found.hits[0][i];
        const double qv = consensus_quality(tables_.front().k(), found.kmers[i], missing);
        Row(contigs[i].name(), contigs[i].sequence.size(), found.kmers[i], missing, Decimal{qv, 2})
            .write_to(*contigs_);
      }
    };
  }
  const Assessment result =
      io::assess_assembly(context_, tables_.front(), request_.sequences.front(), options);
  write_fields(output_, {{"kmers", std::to_string(result.kmers)},
                         {"missing", std::to_string(result.missing)},
                         {"qv", spell({result.qv, 2})},
                         {"reliable from", std::to_string(result.reliable_from)},
                         {"reliable", std::to_string(result.reliable)},
                         {"found", std::to_string(result.found)},
                         {"completeness", spell({result.completeness, 6})}});
  if (spectrum_ == nullptr) return;
  Row("copies", "count", "kmers").write_to(*spectrum_);
  for (const auto& [copies, count, kmers] : result.spectrum)
    Row(copies, count, kmers).write_to(*spectrum_);
}

}  // namespace lexrow::cli::kmer_table
