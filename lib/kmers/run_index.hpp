#pragma once

#include <span>

#include "kmers/search.hpp"
#include "kmers/workspace.hpp"

namespace lexrow::kmers {

/// Looks up many k-mers in a run, by a directory of where those with the same first bits start. A
/// small run is copied into memory, and a large one is read as needed. Neither is mapped, since a
/// mapped file that another program cuts short ends the process.
class RunIndex {
 public:
  /// Reads the run through, which checks it. Its file outlives the index.
  RunIndex(const KmerRun& run, TableWorkspace& workspace);

  [[nodiscard]] bool is_in_memory() const { return records_.size() > 0; }

  /// Writes the count of each packed k-mer, or 0.
  void lookup(std::span<const u64> kmers, std::span<u64> counts, TableWorkspace& workspace) const;

 private:
  [[nodiscard]] u64 prefix(u64 first_limb) const { return first_limb >> 1 >> (63 - bits_); }
  void fill_directory(TableWorkspace& workspace);
  void search_memory(const u64* kmers, std::span<u64> counts) const;
  void search_stretches(const u64* kmers, std::span<u64> counts, TableWorkspace& workspace) const;

  KmerRun run_;
  u64 limbs_;
  unsigned bits_ = 0;
  base::Scratch memory_{base::make_host_allocator(), 0};
  base::Buffer<u64> starts_;  // For each prefix, and then the run's size.
  base::Buffer<char> records_;
};

}  // namespace lexrow::kmers
