#include "cli/kmers/results.hpp"

#include <filesystem>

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
  line.number("histogram-max", "N", "the highest count with a line of its own in the histogram",
              histogram_max, 1, ~u64{0} - 1);
}

void ResultOptions::check(const Settings& settings) const {
  if (bounds.least > bounds.most) reject("--min-count is above --max-count");
  if (!format) {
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

io::OutputFile open_output(Session& session, const std::string& path, io::Content content) {
  return {session.context, path, {content, session.settings.files}};
}

void commit(Session& session, io::OutputFile& output, std::optional<io::OutputFile>& second) {
  if (second) second->close();
  output.commit();
  if (second) second->commit();
  session.finish();
}

Results::Results(const ResultOptions& options, Session& session)
    : options_(options),
      session_(session),
      table_(open_output(session, session.settings.output, io::Content::kmer_table)) {
  if (options.histogram) histogram_ = open_output(session, *options.histogram, io::Content::report);
}

void Results::save(const io::KmerStream& table) {
  const KmerSummary summary = options_.format
                                  ? table.write(session_.context, table_, *options_.format)
                                  : table.read(session_.context, [](const KmerBatch&) {});
  if (histogram_) io::write_histogram(*histogram_, summary, options_.histogram_max);
  session_.log.on_detail(std::to_string(summary.distinct) + " distinct k-mers, " +
                         std::to_string(summary.total) + " in total");
  commit(session_, table_, histogram_);
}

}  // namespace lexrow::cli
