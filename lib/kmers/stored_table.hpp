#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <vector>

#include "kmers/run_writer.hpp"
#include "kmers/table_kind.hpp"
#include "kmers/workspace.hpp"

namespace lexrow::kmers {

class RunIndex;
class StoredTable;
using TablePointer = std::shared_ptr<const StoredTable>;

/// Shows whether a file has been written to.
struct FileStamp {
  u64 size = 0;
  u64 nanoseconds = 0;

  static FileStamp of(const base::File& file);
  bool operator==(const FileStamp&) const = default;
};

/// Sorted runs in one file. A k-mer is in at most one of them. Threads may share it. It takes no
/// lock, so the child of a fork can use it whatever they were doing.
class StoredTable {
 public:
  /// The runs lie in `file`, whichever they name, and were found after `stamp` was taken.
  StoredTable(TableKind kind, base::File file, FileStamp stamp, std::vector<KmerRun> runs);
  StoredTable(const StoredTable&) = delete;
  StoredTable& operator=(const StoredTable&) = delete;
  ~StoredTable();

  [[nodiscard]] const TableKind& kind() const { return kind_; }
  [[nodiscard]] std::span<const KmerRun> runs() const { return runs_; }
  [[nodiscard]] u64 size() const { return size_; }

  void read(TableWorkspace& workspace, const KmerCounter::Sink& sink) const;
  /// Passes on `count` k-mers from number `first` on, or as many as there are.
  void read(u64 first, u64 count, TableWorkspace& workspace, const KmerCounter::Sink& sink) const;

  /// Writes the count of each packed k-mer, or 0. They are canonical if the kind folds.
  void lookup(std::span<const u64> kmers, u64* counts, TableWorkspace& workspace) const {
    lookup(kmers, counts, workspace, kind_);
  }
  /// For a table that is taken to be of the kind that it has in common with others.
  void lookup(std::span<const u64> kmers, u64* counts, TableWorkspace& workspace,
              const TableKind& kind) const;

  /// The same k-mers in a single run.
  [[nodiscard]] const StoredTable& in_one_run(TableWorkspace& workspace) const;

  /// Throws if another program has written to the file.
  void require_unchanged() const;

 private:
  const RunIndex* index_for(u64 searches, TableWorkspace& workspace) const;
  void search(std::span<const u64> kmers, std::span<u64> counts, TableWorkspace& workspace) const;
  void require_same_on_both_readings(std::span<const u64> kmers, std::span<const u64> counts,
                                     TableWorkspace& workspace) const;

  TableKind kind_;
  base::File file_;
  FileStamp stamp_;
  std::vector<KmerRun> runs_;
  u64 size_ = 0;

  // These two are made on first use, and owned.
  mutable std::atomic<const StoredTable*> merged_ = nullptr;
  mutable std::atomic<const RunIndex*> index_ = nullptr;
  mutable std::atomic<bool> indexing_ = false;
  mutable std::atomic<bool> sampled_ = false;
  mutable std::atomic<u64> searches_ = 0;
};

/// Calls `read`, which reads the tables' files. A file that has changed is an error, and explains
/// any other that the call meets.
template <class Tables, class Read>
void read_unchanged(const Tables& tables, const Read& read) {
  try {
    read();
  } catch (const Error&) {
    for (const auto& table : tables) table->require_unchanged();
    throw;
  }
  for (const auto& table : tables) table->require_unchanged();
}

/// Sorted batches on their way into a temporary file.
class TableDraft final : base::Sink {
 public:
  TableDraft(unsigned k, const TableWorkspace& workspace);

  void add(const KmerBatch& batch) { writer_.write(batch); }
  KmerRun end_run() { return writer_.end_run(); }
  /// Makes a table of the current run. It is the last call.
  std::unique_ptr<StoredTable> finish(TableKind kind);

 private:
  void write(std::string_view bytes) override { file_.write(bytes); }
  [[nodiscard]] const base::File* seekable_file() const override { return &file_; }

  base::File file_;
  RunWriter writer_;
};

/// Keeps sorted batches in a temporary file.
std::unique_ptr<StoredTable> keep(const TableKind& kind, TableWorkspace& workspace,
                                  const Producer& produce);

}  // namespace lexrow::kmers
