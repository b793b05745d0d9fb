#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/host_memory.hpp"
#include "io/environment.hpp"
#include "io/kmers/lookup.hpp"
#include "io/kmers/writer.hpp"
#include "kmers/merge.hpp"

namespace lexrow::io::kmer_tables {

using kmers::CountBounds;

/// What the operations on tables work with. The environment has the context's pool.
struct Workspace {
  Context& context;
  const Environment& environment;
  base::Scratch scratch{base::make_host_allocator(), 0};

  kmers::MergeWorkspace merging() { return {environment.pool, scratch, environment.memory / 2}; }
};

class Table;
using TablePointer = std::shared_ptr<const Table>;

/// Sorted runs in one file. A k-mer is in at most one of them.
class Table {
 public:
  /// What a table says of itself.
  struct Kind {
    std::string name;  ///< For messages.
    unsigned k = 0;    ///< 0 if an empty table does not say.
    bool canonical = true;
  };

  /// The runs lie in `file`, whichever they name.
  Table(Kind kind, base::File file, std::vector<kmers::KmerRun> runs);

  /// KFF or text, by the content. `canonical` is as in `KmerFileOptions`.
  static TablePointer open(const std::string& path, std::optional<bool> canonical,
                           Workspace& workspace);

  /// Keeps the batches in a temporary file. `verify` checks their order and counts, and leaves the
  /// table canonical only if all its k-mers are.
  static TablePointer collect(Kind kind, bool verify, Workspace& workspace,
                              const Producer& produce);

  [[nodiscard]] const Kind& kind() const { return kind_; }
  [[nodiscard]] const base::File& file() const { return file_; }
  [[nodiscard]] std::span<const kmers::KmerRun> runs() const { return runs_; }
  [[nodiscard]] u64 size() const;

  void read(Workspace& workspace, const KmerCounter::Sink& sink) const;

  /// The same k-mers in a single run.
  [[nodiscard]] const Table& in_one_run(Workspace& workspace) const;

  /// Writes the count of each packed k-mer, or 0. They are canonical if the table is.
  void lookup(std::span<const u64> kmers, u64* counts, Workspace& workspace) const;

 private:
  Kind kind_;
  base::File file_;
  std::vector<kmers::KmerRun> runs_;

  mutable std::mutex mutex_;  // Guards what look-ups set up on first use.
  mutable TablePointer merged_;
  mutable std::unique_ptr<const Mapping> mapping_;
  mutable u64 searches_ = 0;
  mutable bool verified_ = false;
};

/// How many k-mers to look up at once.
u64 lookup_batch_size(unsigned k, const Environment& environment);

/// Such as "'a.kff' holds canonical 31-mers".
std::string describe(const Table::Kind& kind);

/// The kind that the tables share. Throws if they differ.
Table::Kind common_kind(std::span<const TablePointer> tables);

void combine(std::span<const TablePointer> tables, SetOperation operation, CountRule counts,
             Workspace& workspace, const KmerCounter::Sink& sink);

/// As `kmers::count_shared`.
std::vector<u64> count_shared(std::span<const TablePointer> tables, CountBounds bounds,
                              Workspace& workspace);

/// Passes on the k-mers whose counts are within the bounds, and describes them all.
KmerSummary summarize(unsigned k, CountBounds bounds, Workspace& workspace, const Producer& produce,
                      const KmerCounter::Sink& sink);

}  // namespace lexrow::io::kmer_tables
