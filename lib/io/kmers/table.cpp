#include "io/kmers/table.hpp"

#include <algorithm>

#include "base/failure.hpp"
#include "kmers/parts.hpp"

namespace lexrow::io::kmer_tables {
namespace {

// A search cannot tell that a run is out of order, and has to try every run. So a table is read
// once, to check it and to merge its runs, as soon as that costs little beside the searches made.
constexpr u64 kmers_read_for_free = 1 << 18;
constexpr u64 kmers_read_per_search = 256;

std::vector<kmers::KmerRun> runs_of(std::span<const TablePointer> tables) {
  common_kind(tables);
  std::vector<kmers::KmerRun> runs;
  for (u32 i = 0; i < tables.size(); ++i) {
    for (const kmers::KmerRun& run : tables[i]->runs()) runs.emplace_back(run).table = i;
  }
  return runs;
}

CountRule resolve(SetOperation operation, CountRule counts) {
  if (operation == SetOperation::subtract) {
    return counts == CountRule::difference ? counts : CountRule::first;
  }
  if (counts == CountRule::difference) {
    reject("only a subtraction can keep the difference of counts");
  }
  if (counts != CountRule::automatic) return counts;
  return operation == SetOperation::intersect ? CountRule::min : CountRule::sum;
}

}  // namespace

Table::Table(Kind kind, base::File file, std::vector<kmers::KmerRun> runs)
    : kind_(std::move(kind)), file_(std::move(file)), runs_(std::move(runs)) {
  for (kmers::KmerRun& run : runs_) run.file = &file_;
}

u64 Table::size() const {
  u64 size = 0;
  for (const kmers::KmerRun& run : runs_) size += run.size;
  return size;
}

void Table::read(Workspace& workspace, const KmerCounter::Sink& sink) const {
  u64 passed = 0;
  kmers::merge_runs(runs_, workspace.merging(), [&](const KmerBatch& batch) {
    passed += batch.counts.size();
    sink(batch);
  });
  if (passed != size()) {
    fail_malformed(kind_.name, "it says that its k-mers are unique, but some repeat");
  }
}

const Table& Table::in_one_run(Workspace& workspace) const {
  if (runs_.size() <= 1) return *this;
  const std::lock_guard lock(mutex_);
  if (!merged_) {
    merged_ = collect(kind_, /*verify=*/false, workspace,
                      [&](const auto& sink) { read(workspace, sink); });
  }
  return *merged_;
}

void Table::lookup(std::span<const u64> kmers, u64* counts, Workspace& workspace) const {
  if (kmers.empty()) return;
  const std::span found(counts, kmers.size() / kmer_limbs(kind_.k));
  if (runs_.empty()) return std::fill(found.begin(), found.end(), 0);
  std::unique_lock lock(mutex_);
  searches_ += found.size() * runs_.size();
  const bool worth_reading = size() <= kmers_read_for_free + searches_ * kmers_read_per_search;
  if (worth_reading && runs_.size() > 1) {
    lock.unlock();
    return in_one_run(workspace).lookup(kmers, counts, workspace);
  }
  if (worth_reading && !verified_) {
    read(workspace, [](const KmerBatch&) {});
    verified_ = true;
  }
  if (!mapping_) mapping_ = std::make_unique<Mapping>(file_);
  mapping_->read_ahead(worth_reading);
  lock.unlock();
  search_runs(*mapping_, runs_, kmers, found, workspace.environment.pool, workspace.scratch);
}

u64 lookup_batch_size(unsigned k, const Environment& environment) {
  // A k-mer is held up to three times, with a count or a place each time.
  return std::clamp<u64>(environment.memory / (8 * kmers::kmer_entry_bytes(k)), 1 << 14, 1 << 21);
}

std::string describe(const Table::Kind& kind) {
  return kind.name + " holds " + (kind.canonical ? "canonical " : "forward ") +
         std::to_string(kind.k) + "-mers";
}

Table::Kind common_kind(std::span<const TablePointer> tables) {
  if (tables.empty()) reject("there are no tables");
  Table::Kind common = tables.front()->kind();
  for (const TablePointer& table : tables) {
    const Table::Kind& kind = table->kind();
    if (common.k == 0) common = kind;
    if (kind.k == 0 || (kind.k == common.k && kind.canonical == common.canonical)) continue;
    reject("the tables do not match: " + describe(common) + ", and " + describe(kind));
  }
  return common;
}

void combine(std::span<const TablePointer> tables, SetOperation operation, CountRule counts,
             Workspace& workspace, const KmerCounter::Sink& sink) {
  kmers::combine_runs(runs_of(tables), tables.size(), operation, resolve(operation, counts),
                      workspace.merging(), sink);
}

std::vector<u64> count_shared(std::span<const TablePointer> tables, CountBounds bounds,
                              Workspace& workspace) {
  return kmers::count_shared(runs_of(tables), tables.size(), bounds, workspace.merging());
}

KmerSummary summarize(unsigned k, CountBounds bounds, Workspace& workspace, const Producer& produce,
                      const KmerCounter::Sink& sink) {
  kmers::CountFilter filter(k, bounds, workspace.environment.memory / 32, workspace.scratch,
                            workspace.environment.pool);
  produce([&](const KmerBatch& batch) { filter.pass(batch, sink); });
  return filter.summary();
}

}  // namespace lexrow::io::kmer_tables
