#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "api/kmers/merge.hpp"
#include "core/host_memory.hpp"
#include "io/environment.hpp"
#include "io/kmers/lookup.hpp"
#include "io/kmers/writer.hpp"

namespace lexrow::io::kmers {

using api::CountBounds;

/// What the operations on tables work with. The environment has the context's pool.
struct Workspace {
  Context& context;
  const Environment& environment;
  core::Scratch scratch{core::make_host_allocator(), 0};

  api::MergeWorkspace merging() { return {environment.pool, scratch, environment.memory / 2}; }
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
  Table(Kind kind, core::File file, std::vector<api::KmerRun> runs);

  /// KFF or text, by the content. `canonical` is as in `KmerFileOptions`.
  static TablePointer open(const std::string& path, std::optional<bool> canonical,
                           Workspace& workspace);

  /// Keeps the batches in a temporary file. `verify` checks their order and counts, and leaves the
  /// table canonical only if all its k-mers are.
  static TablePointer collect(Kind kind, bool verify, Workspace& workspace,
                              const Producer& produce);

  [[nodiscard]] const Kind& kind() const { return kind_; }
  [[nodiscard]] const core::File& file() const { return file_; }
  [[nodiscard]] std::span<const api::KmerRun> runs() const { return runs_; }
  [[nodiscard]] u64 size() const;

  void read(Workspace& workspace, const KmerCounter::Sink& sink) const;

  /// The same k-mers in a single run.
  [[nodiscard]] const Table& in_one_run(Workspace& workspace) const;

  /// Writes the count of each packed k-mer, or 0. They are canonical if the table is.
  void lookup(std::span<const u64> kmers, u64* counts, Workspace& workspace) const;

 private:
  Kind kind_;
  core::File file_;
  std::vector<api::KmerRun> runs_;

  mutable std::mutex mutex_;  // Guards what look-ups set up on first use.
  mutable TablePointer merged_;
  mutable std::unique_ptr<const Mapping> mapping_;
  mutable u64 searches_ = 0;
  mutable bool verified_ = false;
};

/// How many k-mers to look up at once.
u64 lookup_batch_size(unsigned k, const Environment& environment);

/// Whether `path` is a regular file that starts like KFF.
bool holds_kff(const std::string& path, const Environment& environment);

/// Such as "'a.kff' holds canonical 31-mers".
std::string describe(const Table::Kind& kind);

/// The kind that the tables share. Throws if they differ.
Table::Kind common_kind(std::span<const TablePointer> tables);

void combine(std::span<const TablePointer> tables, SetOperation operation, CountRule counts,
             Workspace& workspace, const KmerCounter::Sink& sink);

/// As `api::count_shared`.
std::vector<u64> count_shared(std::span<const TablePointer> tables, CountBounds bounds,
                              Workspace& workspace);

/// Passes on the k-mers whose counts are within the bounds, and describes them all.
KmerSummary summarize(unsigned k, CountBounds bounds, Workspace& workspace, const Producer& produce,
                      const KmerCounter::Sink& sink);

}  // namespace lexrow::io::kmers
