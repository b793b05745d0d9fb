// What `kmers` and `kmer-table` share: the options for a table and its histogram, and writing both.
#pragma once

#include <deque>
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
  u64 histogram_max = ~u64{0};
};

/// The files that a command makes from the session's, which change all together or not at all.
class Outputs {
 public:
  explicit Outputs(Session& session) : session_(session) {}

  /// Null if there is no path.
  io::OutputFile* open(const std::optional<std::string>& path, io::Content content);

  /// It ends the session.
  void commit();

 private:
  Session& session_;
  std::deque<io::OutputFile> files_;
};

/// Opens the outputs before the work starts, so that a wrong path is found early.
class Results {
 public:
  Results(const ResultOptions& options, Session& session);

  /// It is the last step of a command.
  void save(const io::KmerStream& table);

 private:
  const ResultOptions& options_;
  Session& session_;
  Outputs outputs_{session_};
  io::OutputFile& table_;
  io::OutputFile* histogram_;
};

}  // namespace lexrow::cli
