#pragma once

#include <future>
#include <span>

#include <lexrow/kmers.hpp>

#include "cli/common/session.hpp"
#include "cli/io/output.hpp"

namespace lexrow::cli {

/// Writes a line of KMER<TAB>COUNT for each k-mer. A file takes bytes more slowly than many threads
/// format them, so each batch is written in the background while the next is counted.
class TableWriter {
 public:
  /// It uses the session's pool until `wait` returns.
  TableWriter(Output& output, Session& session) : output_(output), session_(session) {}

  void start(const KmerBatch& batch);

  /// Throws if the last batch could not be written.
  void wait();

 private:
  std::span<const u64> keep(std::span<const u64> values, core::Buffer<u64>& buffer) const;

  Output& output_;
  Session& session_;
  core::Buffer<u64> kmers_;
  core::Buffer<u64> counts_;
  std::future<void> writing_;  // Last, so that it ends before what it reads.
};

/// A line of COUNT KMERS for each count that occurs. As in `jellyfish histo`, every count above
/// 10,000 is listed as 10,001.
void write_histogram(const KmerSummary& summary, Output& output);

}  // namespace lexrow::cli
