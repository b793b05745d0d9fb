// The actions that write no table.
#pragma once

#include <vector>

#include "cli/kmer_table/request.hpp"

namespace lexrow::cli::kmer_table {

class Reports {
 public:
  /// Opens the outputs, so that a wrong path is found before the tables are read.
  Reports(const Request& request, Session& session);

  /// It is the last step of the command.
  void write(std::vector<io::KmerTable> tables);

 private:
  void stats();
  void compare();
  void matrix();
  void query();
  void hits();
  void filter();
  void assess();
  KmerHits screen(std::span<const io::SequenceRecord> records);

  const Request& request_;
  const CountBounds bounds_ = request_.results.bounds;
  Session& session_;
  Context& context_ = session_.context;
  Outputs outputs_{session_};
  io::OutputFile& output_;
  io::OutputFile* mates_ = outputs_.open(request_.mate_output, io::Content::sequences);
  io::OutputFile* bed_ = outputs_.open(request_.bed, io::Content::report);
  io::OutputFile* contigs_ = outputs_.open(request_.contigs, io::Content::report);
  io::OutputFile* spectrum_ = outputs_.open(request_.spectrum, io::Content::report);
  std::vector<io::KmerTable> tables_;
};

}  // namespace lexrow::cli::kmer_table
