#include "cli/kmer_table/command.hpp"

#include <array>
#include <cstdio>

#include "base/failure.hpp"
#include "cli/kmer_table/request.hpp"
#include "io/sequences/source.hpp"

namespace lexrow::cli {
namespace kmer_table {
namespace {

using namespace io::kmer_tables;

/// With six decimals. The share of nothing is NA.
std::string share(u64 part, u64 whole) {
  std::array<char, 16> text{"NA"};
  if (whole > 0) std::snprintf(text.data(), text.size(), "%.6f", static_cast<double>(part) / whole);
  return text.data();
}

class Command {
 public:
  explicit Command(const Request& request) : request_(request), session_(request.settings) {}

  void run() {
    switch (request_.action) {
      case Action::dump:
        return write(std::nullopt);
      case Action::intersect:
        return write(SetOperation::intersect);
      case Action::unite:
        return write(SetOperation::unite);
      case Action::subtract:
        return write(SetOperation::subtract);
      case Action::stats:
        return report(&Command::stats);
      case Action::compare:
        return report(&Command::compare);
      case Action::query:
        return report(&Command::query);
      case Action::filter:
        return filter();
    }
  }

 private:
  void open_tables() {
    session_.log.on_phase("open");
    io::sequences::require_readable(session_.settings.files);
    const auto canonical = request_.forward ? std::optional(false) : std::nullopt;
    for (const std::string& path : request_.tables) {
      tables_.push_back(Table::open(path, canonical, workspace_));
    }
  }

  void write(std::optional<SetOperation> operation) {
    Results results(request_.results, session_);
    open_tables();
    const Table::Kind kind = common_kind(tables_);
    const auto produce = [&](const KmerCounter::Sink& sink) {
      operation ? combine(tables_, *operation, request_.counts, workspace_, sink)
                : tables_.front()->read(workspace_, sink);
    };
    results.write(kind.k, kind.canonical, "merge", [&](const KmerCounter::Sink& sink) {
      return summarize(kind.k, bounds_, workspace_, produce, sink);
    });
    results.commit();
  }

  void report(void (Command::*action)(io::Output&)) {
    io::Output output(session_.settings.output, session_.io,
                      {io::Content::report, session_.settings.files});
    open_tables();
    session_.log.on_phase("read");
    (this->*action)(output);
    session_.finish();
    output.commit();
  }

  void stats(io::Output& output) {
    const Table& table = *tables_.front();
    const auto produce = [&](const KmerCounter::Sink& sink) { table.read(workspace_, sink); };
    const KmerSummary all =
        summarize(table.kind().k, {}, workspace_, produce, [](const KmerBatch&) {});
    u64 distinct = 0;
    u64 total = 0;
    for (const auto& [count, kmers] : all.spectrum) {
      distinct += bounds_.hold(count) ? kmers : 0;
      total += bounds_.hold(count) ? count * kmers : 0;
    }
    output.write("k: " + std::to_string(table.kind().k) +
                 "\ncanonical: " + (table.kind().canonical ? "yes" : "no") + "\ndistinct: " +
                 std::to_string(distinct) + "\ntotal: " + std::to_string(total) + '\n');
  }

  void compare(io::Output& output) {
    const u64 size = tables_.size();
    const std::vector<u64> shared = count_shared(tables_, bounds_, workspace_);
    std::string text = "a\tb\tshared\tonly_a\tonly_b\tjaccard\ta_in_b\tb_in_a\n";
    for (u64 i = 0; i < size; ++i) {
      for (u64 j = i + 1; j < size; ++j) {
        const u64 both = shared[i * size + j];
        const u64 a = shared[i * size + i];
        const u64 b = shared[j * size + j];
        for (const std::string& cell :
             {request_.tables[i], request_.tables[j], std::to_string(both),
              std::to_string(a - both), std::to_string(b - both), share(both, a + b - both),
              share(both, a), share(both, b)}) {
          text.append(cell).append("\t");
        }
        text.back() = '\n';
      }
    }
    output.write(text);
  }

  void query(io::Output& output) {
    const Table& table = *tables_.front();
    const std::vector<std::string_view> kmers(request_.kmers.begin(), request_.kmers.end());
    query_kmers(table, bounds_, pack_queries(table.kind(), kmers), output, workspace_);
    for (const std::string& path : request_.sequences) {
      query_file(table, bounds_, path, output, workspace_);
    }
  }

  void filter() {
    std::vector<std::string> paths{session_.settings.output};
    if (request_.mate_output) paths.push_back(*request_.mate_output);
    std::array<std::optional<io::Output>, 2> owned;
    std::vector<io::Output*> outputs;
    for (const std::string& path : paths) {
      if (path.ends_with(".bam")) reject("filter writes FASTA or FASTQ, so not " + quote(path));
      outputs.push_back(&owned[outputs.size()].emplace(
          path, session_.io, io::OutputOptions{io::Content::sequences, session_.settings.files}));
    }
    open_tables();
    session_.log.on_phase("filter");
    const FilterSummary summary =
        filter_records(*tables_.front(), request_.filter, request_.sequences, outputs, workspace_);
    session_.log.on_detail(std::to_string(summary.kept) + " of " + std::to_string(summary.records) +
                           " records kept");
    session_.finish();
    for (io::Output* output : outputs) output->close();
    for (io::Output* output : outputs) output->commit();
  }

  const Request& request_;
  const CountBounds bounds_ = request_.results.bounds;
  Session session_;
  Workspace workspace_{session_.context, session_.io};
  std::vector<TablePointer> tables_;
};

}  // namespace
}  // namespace kmer_table

int run_kmer_table(Arguments arguments) {
  const std::optional<kmer_table::Request> request = kmer_table::parse_request(arguments);
  if (request) kmer_table::Command(*request).run();
  return 0;
}

}  // namespace lexrow::cli
