#include "kmers/stored_table.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <sys/stat.h>

#include "base/failure.hpp"
#include "kmers/run_index.hpp"
#include "kmers/search.hpp"

namespace lexrow::kmers {
namespace {

// A search of the file sees little of its order, and has to try every run. So a table is read
// once, to check it, merge its runs and index it, as soon as that costs little beside the searches.
constexpr u64 kmers_read_for_free = 1 << 18;
constexpr u64 kmers_read_per_search = 1 << 10;

constexpr u64 sampled_places = 64;
constexpr u64 searches_per_task = 64;

/// Stores what has been made, unless another thread was first. Returns whichever stays.
template <class T>
const T& publish(std::atomic<const T*>& slot, std::unique_ptr<T> made) {
  const T* first = nullptr;
  return slot.compare_exchange_strong(first, made.get()) ? *made.release() : *first;
}

}  // namespace

FileStamp FileStamp::of(const base::File& file) {
  struct stat status{};
  if (file && fstat(file.descriptor(), &status) != 0) fail_system("examine", file.name());
  return {static_cast<u64>(status.st_size),
          static_cast<u64>(status.st_mtim.tv_sec) * 1'000'000'000 + status.st_mtim.tv_nsec};
}

StoredTable::StoredTable(TableKind kind, base::File file, FileStamp stamp,
                         std::vector<KmerRun> runs)
    : kind_(std::move(kind)), file_(std::move(file)), stamp_(stamp), runs_(std::move(runs)) {
  std::erase_if(runs_, [](const KmerRun& run) { return run.size == 0; });
  for (KmerRun& run : runs_) {
    run.file = &file_;
    size_ += run.size;
  }
}

StoredTable::~StoredTable() {
  delete index_;
  delete merged_;
}

void StoredTable::require_unchanged() const {
  if (FileStamp::of(file_) != stamp_)
    fail_malformed(kind_.name, "the file changed while it was open");
}

void StoredTable::read(TableWorkspace& workspace, const KmerCounter::Sink& sink) const {
  u64 passed = 0;
  read_unchanged(std::array{this}, [&] {
    merge_runs(runs_, workspace.merging(), [&](const KmerBatch& batch) {
      passed += batch.counts.size();
      sink(batch);
    });
  });
  if (passed != size_) {
    fail_malformed(kind_.name, "it says that its k-mers are unique, but some repeat");
  }
}

// One more is read in front, so that parts that follow one another have all their order checked.
void StoredTable::read(u64 first, u64 count, TableWorkspace& workspace,
                       const KmerCounter::Sink& sink) const {
  if (first >= size_) return;
  const StoredTable& whole = in_one_run(workspace);
  KmerRun run = whole.runs_.front();
  u64 extra = first > 0;
  run.offset += (first - extra) * run.layout.size();
  run.size = extra + std::min(count, run.size - first);
  read_unchanged(std::array{&whole}, [&] {
    merge_runs({&run, 1}, workspace.merging(), [&](const KmerBatch& batch) {
      const u64 skipped = std::exchange(extra, 0);
      if (batch.counts.size() == skipped) return;
      sink({batch.k, batch.kmers.subspan(skipped * kmer_limbs(batch.k)),
            batch.counts.subspan(skipped)});
    });
  });
}

const StoredTable& StoredTable::in_one_run(TableWorkspace& workspace) const {
  if (runs_.size() <= 1) return *this;
  if (const StoredTable* const merged = merged_) return *merged;
  return publish(merged_, keep(kind_, workspace, [&](const auto& sink) { read(workspace, sink); }));
}

void StoredTable::lookup(std::span<const u64> kmers, u64* counts, TableWorkspace& workspace,
                         const TableKind& kind) const {
  if (kmers.empty()) return;
  const std::span found(counts, kmers.size() / kmer_limbs(kind_.k));
  if (size_ == 0) return std::fill(found.begin(), found.end(), 0);
  search(kmers, found, workspace);
  if (kind.is_open()) require_same_on_both_readings(kmers, found, workspace);
}

/// Null while it would not pay, or while another thread makes it for a large table.
const RunIndex* StoredTable::index_for(u64 searches, TableWorkspace& workspace) const {
  if (const RunIndex* const index = index_) return index;
  if (size_ > kmers_read_for_free) {
    const u64 so_far = searches_ += searches * runs_.size();
    if (size_ > kmers_read_for_free + so_far * kmers_read_per_search) return nullptr;
    if (searches < size_ / kmers_read_per_search && indexing_.exchange(true)) return nullptr;
  }
  try {
    std::unique_ptr<RunIndex> index;
    read_unchanged(std::array{this}, [&] {
      const KmerRun& run = in_one_run(workspace).runs_.front();
      index = make_hash_index(run, workspace);
      if (!index) index = make_directory_index(run, workspace);
    });
    return &publish(index_, std::move(index));
  } catch (...) {
    indexing_ = false;
    throw;
  }
}

void StoredTable::search(std::span<const u64> kmers, std::span<u64> counts,
                         TableWorkspace& workspace) const {
  const RunIndex* const index = index_for(counts.size(), workspace);
  if (index != nullptr && !index->reads_file())
    return index->lookup(kmers.data(), counts, workspace);
  read_unchanged(std::array{this}, [&] {
    if (index != nullptr) return index->lookup(kmers.data(), counts, workspace);
    if (!sampled_) {
      for (const KmerRun& run : runs_) check_sample(run, divide_up(sampled_places, runs_.size()));
      sampled_ = true;
    }
    workspace.pool.for_ranges(counts.size(), searches_per_task, [&](u64 i, u64 end, unsigned) {
      for (; i < end; ++i) {
        counts[i] = 0;
        for (auto run = runs_.begin(); run != runs_.end() && counts[i] == 0; ++run) {
          counts[i] = search_file(*run, 0, run->size, &kmers[i * kmer_limbs(kind_.k)]);
        }
      }
    });
  });
}

/// An absent k-mer would be present in a canonical table that holds its other strand.
void StoredTable::require_same_on_both_readings(std::span<const u64> kmers,
                                                std::span<const u64> counts,
                                                TableWorkspace& workspace) const {
  const u64 limbs = kmer_limbs(kind_.k);
  std::vector<u64> others(kmers.begin(), kmers.end());
  for (u64 i = 0; i < counts.size(); ++i) reverse_complement({&others[i * limbs], limbs}, kind_.k);
  std::vector<u64> other_counts(counts.size());
  search(others, other_counts, workspace);
  if (!std::ranges::equal(other_counts, counts, std::less_equal())) kind_.ask_for_strands();
}

TableDraft::TableDraft(unsigned k, const TableWorkspace& workspace)
    : Sink(workspace.pool),
      file_(base::File::temporary(workspace.temporary_directory)),
      writer_(k, *this, file_, workspace.block_bytes()) {}

std::unique_ptr<StoredTable> TableDraft::finish(TableKind kind) {
  const FileStamp stamp = FileStamp::of(file_);
  return std::make_unique<StoredTable>(std::move(kind), std::move(file_), stamp,
                                       std::vector{writer_.run()});
}

std::unique_ptr<StoredTable> keep(const TableKind& kind, TableWorkspace& workspace,
                                  const Producer& produce) {
  TableDraft draft(kind.k, workspace);
  produce([&](const KmerBatch& batch) { draft.add(batch); });
  return draft.finish(kind);
}

}  // namespace lexrow::kmers
