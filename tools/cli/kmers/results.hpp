// What `kmers` and `kmer-table` share: the options for a table and its histogram, and writing both.
#pragma once

#include <optional>
#include <string>

#include <lexrow/io/files.hpp>
#include <lexrow/io/kmer_table.hpp>

#include "cli/common/session.hpp"

namespace lexrow::cli {

struct ResultOptions {
  void add_bounds(CommandLine& line);
  void add_files(CommandLine& line);
  void check(const Settings& settings) const;

  CountBounds bounds;
  std::optional<io::KmerFormat> format =
      io::KmerFormat::by_name;  ///< Nothing leaves the table out.
  std::optional<std::string> histogram;
  u64 histogram_max = 10'000;
};

/// Whether two outputs would overwrite one another.
bool same_output(const std::string& a, const std::string& b);

/// An output that is made from the session's files.
io::OutputFile open_output(Session& session, const std::string& path, io::Content content);

/// Changes both files or neither, and ends the session.
void commit(Session& session, io::OutputFile& output, std::optional<io::OutputFile>& second);

/// Opens the outputs before the work starts, so that a wrong path is found early.
class Results {
 public:
  Results(const ResultOptions& options, Session& session);

  /// It is the last step of a command.
  void save(const io::KmerStream& table);

 private:
  const ResultOptions& options_;
  Session& session_;
  io::OutputFile table_;
  std::optional<io::OutputFile> histogram_;
};

}  // namespace lexrow::cli
