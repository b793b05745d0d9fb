#include "cli/kmers/results.hpp"

#include "cli/common/quantities.hpp"

namespace lexrow::cli {
namespace {

std::optional<io::KmerFormat> parse_format(const std::string& text) {
  if (text == "text") return io::KmerFormat::text;
  if (text == "kff") return io::KmerFormat::kff;
  if (text == "none") return std::nullopt;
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
  line.value("histogram-max", "N", "list all higher counts as N + 1 in the histogram", "no limit",
             [this](const std::string& text) { histogram_max = parse_number(text, 1); });
}

void ResultOptions::check(const Settings& settings) const {
  if (bounds.least > bounds.most) reject("--min-count is above --max-count");
  if (!format) {
    if (settings.output != "-") reject("--format none writes no table, so -o does not apply");
  } else if (histogram && io::lead_to_one_file(*histogram, settings.output)) {
    reject("the histogram and the table need separate files; --format none leaves the table out");
  }
}

io::OutputFile* Outputs::open(const std::optional<std::string>& path, io::Content content) {
  if (!path) return nullptr;
  return &files_.emplace_back(session_.context, *path,
                              io::OutputOptions{content, session_.settings.files});
}

void Outputs::commit() {
  for (io::OutputFile& file : files_) file.close();
  for (io::OutputFile& file : files_) file.commit();
  session_.finish();
}

Results::Results(const ResultOptions& options, Session& session)
    : options_(options),
      session_(session),
      table_(*outputs_.open(session.settings.output, io::Content::kmer_table)),
      histogram_(outputs_.open(options.histogram, io::Content::report)) {}

void Results::save(const io::KmerStream& table) {
  const KmerSummary summary = options_.format
                                  ? table.write(session_.context, table_, *options_.format)
                                  : table.read(session_.context, [](const KmerBatch&) {});
  if (histogram_ != nullptr) io::write_histogram(*histogram_, summary, options_.histogram_max);
  session_.log.on_detail(std::to_string(summary.distinct) + " distinct k-mers, " +
                         std::to_string(summary.total) + " in total");
  outputs_.commit();
}

}  // namespace lexrow::cli
