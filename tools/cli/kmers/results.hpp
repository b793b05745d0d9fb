// What `kmers` and `kmer-table` share: the options for a table and its histogram, and writing both.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "cli/common/session.hpp"
#include "io/kmers/table.hpp"

namespace lexrow::cli {

struct ResultOptions {
  void add_bounds(CommandLine& line);
  void add_files(CommandLine& line);
  void check(const Settings& settings) const;

  io::kmer_tables::CountBounds bounds;
  std::optional<io::kmer_tables::OutputFormat>
      format;  ///< By the output's name, unless it is given.
  std::optional<std::string> histogram;
  u64 histogram_max = 10'000;
};

/// Whether two outputs would overwrite one another.
bool same_output(const std::string& a, const std::string& b);

/// Opens the outputs early, and changes them only when both are complete.
class Results {
 public:
  using Count = std::function<KmerSummary(const KmerCounter::Sink&)>;

  Results(const ResultOptions& options, Session& session);

  /// The time of `count` goes to the phase of that name.
  void write(unsigned k, bool canonical, const char* phase, const Count& count);
  void commit();

 private:
  const ResultOptions& options_;
  Session& session_;
  io::Output table_;
  std::optional<io::Output> histogram_;
};

}  // namespace lexrow::cli
