#include "cli/kmers/results.hpp"

#include <filesystem>

#include "base/failure.hpp"
#include "cli/common/quantities.hpp"
#include "io/sequences/source.hpp"

namespace lexrow::cli {
namespace {

using io::kmer_tables::OutputFormat;

OutputFormat parse_format(const std::string& text) {
  if (text == "text") return OutputFormat::text;
  if (text == "kff") return OutputFormat::kff;
  if (text == "none") return OutputFormat::none;
  reject(quote(text) + " is not text, kff or none");
}

}  // namespace

void ResultOptions::add_bounds(CommandLine& line) {
  line.number("min-count", "N", "leave out k-mers that occur less often", bounds.least);
  line.value("max-count", "N", "leave out k-mers that occur more often", "no limit",
             [this](const std::string& text) { bounds.most = parse_number(text, 1); });
}

void ResultOptions::add_files(CommandLine& line) {
  line.value("format", "NAME", "write the table as text or kff, or none of it",
             "kff if -o ends in .kff, else text",
             [this](const std::string& text) { format = parse_format(text); });
  line.value("histogram", "FILE",
             "write how many k-mers have each count, as 'jellyfish histo' does", "",
             [this](const std::string& path) { histogram = path; });
  line.number("histogram-max", "N", "the highest count with a line of its own in the histogram",
              histogram_max, 1, ~u64{0} - 1);
}

void ResultOptions::check(const Settings& settings) const {
  if (bounds.least > bounds.most) reject("--min-count is above --max-count");
  if (format == OutputFormat::none) {
    if (settings.output != "-") reject("--format none writes no table, so -o does not apply");
  } else if (histogram && same_output(*histogram, settings.output)) {
    reject("the histogram and the table need separate files; --format none leaves the table out");
  }
}

bool same_output(const std::string& a, const std::string& b) {
  if (a == "-" || b == "-") return a == b;
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (fs::exists(a, ignored)) {
    return fs::is_regular_file(a, ignored) && fs::equivalent(a, b, ignored);
  }
  return fs::absolute(a).lexically_normal() == fs::absolute(b).lexically_normal();
}

Results::Results(const ResultOptions& options, Session& session)
    : options_(options),
      session_(session),
      table_(session.settings.output, session.io,
             {io::Content::kmer_table, session.settings.files}) {
  if (!options.histogram) return;
  histogram_.emplace(*options.histogram, session.io,
                     io::OutputOptions{io::Content::report, session.settings.files});
}

void Results::write(unsigned k, bool canonical, const char* phase, const Count& count) {
  KmerSummary summary;
  const OutputFormat format =
      options_.format.value_or(io::kmer_tables::format_of_path(session_.settings.output));
  write_table(table_, format, k, canonical, session_.io, [&](const KmerCounter::Sink& sink) {
    session_.log.on_phase(phase);
    summary = count([&](const KmerBatch& batch) {
      session_.log.on_phase("write");
      sink(batch);
      session_.log.on_phase(phase);
    });
    session_.log.on_phase("write");
  });
  if (histogram_) io::kmer_tables::write_histogram(*histogram_, summary, options_.histogram_max);
  session_.log.on_detail(std::to_string(summary.distinct) + " distinct k-mers, " +
                         std::to_string(summary.total) + " in total");
}

void Results::commit() {
  session_.finish();
  if (histogram_) histogram_->close();
  table_.commit();
  if (histogram_) histogram_->commit();
}

}  // namespace lexrow::cli
