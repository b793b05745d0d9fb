#pragma once

#include <memory>
#include <span>

#include "base/sample.hpp"
#include "kmers/workspace.hpp"

namespace lexrow::kmers {

/// Looks up many k-mers in a run. No index maps the file, since a mapped file that another program
/// cuts short ends the process.
class RunIndex {
 public:
  virtual ~RunIndex() = default;

  [[nodiscard]] virtual bool reads_file() const = 0;

  /// Writes the count of each packed k-mer, or 0.
  virtual void lookup(const u64* kmers, std::span<u64> counts, TableWorkspace& workspace) const = 0;
};

/// Every process and every table has an index of its own, so they stay far below a job's memory.
inline constexpr u64 largest_index = 512 << 20;

// Both of these read the run through, which checks it.

/// A copy of the run in a hash table, or null if that would take too much memory.
std::unique_ptr<RunIndex> make_hash_index(const KmerRun& run, TableWorkspace& workspace);

/// A directory of where the k-mers with the same first bits start. The file outlives it.
std::unique_ptr<RunIndex> make_directory_index(const KmerRun& run, TableWorkspace& workspace);

/// No two k-mers of one limb share it.
inline u64 hash_of(const u64* kmer, u64 limbs) {
  u64 code = base::mix(kmer[0]);
  for (u64 i = 1; i < limbs; ++i) code = base::mix(code + kmer[i]);
  return code;
}

}  // namespace lexrow::kmers
