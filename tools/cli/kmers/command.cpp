#include "cli/kmers/command.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>

#include <lexrow/kmers.hpp>

#include "cli/common/failure.hpp"
#include "cli/common/quantities.hpp"
#include "cli/common/session.hpp"
#include "cli/kmers/read.hpp"
#include "cli/kmers/write.hpp"
#include "core/kmer_accumulator.hpp"

namespace lexrow::cli {
namespace {

constexpr u64 least_library_memory = 2 << 20;

struct Request {
  KmerOptions options;
  std::optional<std::string> histogram;
  Settings settings;
};

bool same_output(const std::string& a, const std::string& b) {
  if (a == "-" || b == "-") return a == b;
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (fs::exists(a, ignored))
    return fs::is_regular_file(a, ignored) && fs::equivalent(a, b, ignored);
  return fs::absolute(a).lexically_normal() == fs::absolute(b).lexically_normal();
}

std::optional<Request> parse_request(Arguments arguments) {
  Request request;
  KmerOptions& options = request.options;
  u64 k = options.k;
  CommandLine line("kmers [OPTION...] [FILE...]",
                   "Prints every k-mer of FASTA and FASTQ files, plain or gzipped, with its exact\n"
                   "count: KMER<TAB>COUNT, in sorted order. No FILE, or -, means standard input.",
                   "Case is ignored and U reads as T. No k-mer holds another letter or spans two\n"
                   "records.");
  line.number("length,k", "K", "the length of the k-mers, from 1 to 255", k, 1, core::largest_k);
  line.flag("forward", "count a k-mer apart from its reverse complement",
            [&] { options.canonical = false; });
  line.number("min-count", "N", "leave out k-mers that occur less often", options.min_count);
  line.value("max-count", "N", "leave out k-mers that occur more often", "no limit",
             [&](const std::string& text) { options.max_count = parse_number(text, 1); });
  line.value("histogram", "FILE",
             "write how many k-mers have each count, as 'jellyfish histo' does", "",
             [&](const std::string& path) { request.histogram = path; });

  std::optional<Settings> settings = parse_settings(line, arguments);
  if (!settings) return std::nullopt;
  request.settings = std::move(*settings);
  options.k = k;
  if (options.min_count > options.max_count) reject("--min-count is above --max-count");
  if (request.histogram && same_output(*request.histogram, request.settings.output)) {
    reject("the histogram and the table need separate files");
  }
  options.expected_bases = estimate_bases(request.settings.files);
  return request;
}

void report(const sequences::Totals& totals, const KmerSummary& summary, const Log& log) {
  using std::to_string;
  log.detail(to_string(totals.records) + " records, " + to_string(totals.bases) + " bases, " +
             to_string(totals.skipped) + " skipped bases");
  log.detail(to_string(summary.distinct) + " distinct k-mers, " + to_string(summary.total) +
             " in total");
}

}  // namespace

int run_kmers(Arguments arguments) {
  const std::optional<Request> request = parse_request(arguments);
  if (!request) return 0;
  Session session(request->settings);
  Output table(session.settings.output, session);
  std::optional<Output> histogram;
  if (request->histogram) histogram.emplace(*request->histogram, session);

  // The eighth that the library does not get is for reading and writing.
  ContextOptions context_options = session.context_options();
  context_options.memory_limit = std::max(session.settings.memory / 8 * 7, least_library_memory);
  Context context(context_options);
  KmerCounter counter(context, request->options);

  session.log.phase("read");
  const sequences::Totals totals = read_sequences(session, request->options.k, counter);
  session.log.phase("count");
  TableWriter writer(table, session);
  const KmerSummary summary = counter.finish([&](const KmerBatch& batch) {
    session.log.phase("write");
    writer.start(batch);
    session.log.phase("count");
  });
  session.log.phase("write");
  writer.wait();
  if (histogram) write_histogram(summary, *histogram);
  report(totals, summary, session.log);
  session.finish(context);

  if (histogram) histogram->close();
  table.commit();
  if (histogram) histogram->commit();
  return 0;
}

}  // namespace lexrow::cli
