#pragma once

#include <span>

#include "kmers/runs.hpp"

namespace lexrow::io::kmer_tables {

/// A whole file, mapped for reading.
class Mapping {
 public:
  explicit Mapping(const base::File& file);
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping();

  [[nodiscard]] const char* data() const { return static_cast<const char*>(data_); }

  /// Whether a page that is read brings its neighbours from the disk too.
  void read_ahead(bool wanted) const;

 private:
  u64 size_;
  void* data_;
};

/// Searches the runs of a mapped file, and writes the count of each packed k-mer, or 0.
void search_runs(const Mapping& mapping, std::span<const kmers::KmerRun> runs,
                 std::span<const u64> kmers, std::span<u64> counts, base::ThreadPool& pool,
                 base::Scratch& scratch);

}  // namespace lexrow::io::kmer_tables
