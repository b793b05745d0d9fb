#include "kmers/set_operations.hpp"

#include "base/failure.hpp"

namespace lexrow::kmers {
namespace {

/// A merge needs a window for each run. Past this many, each table's are merged first.
constexpr u64 most_runs = 4096;

std::vector<KmerRun> runs_of(std::span<const TablePointer> tables, TableWorkspace& workspace) {
  common_kind(tables);
  u64 all = 0;
  for (const TablePointer& table : tables) all += table->runs().size();
  std::vector<KmerRun> runs;
  for (u32 i = 0; i < tables.size(); ++i) {
    const StoredTable& table = all > most_runs ? tables[i]->in_one_run(workspace) : *tables[i];
    for (const KmerRun& run : table.runs()) runs.emplace_back(run).table = i;
  }
  return runs;
}

}  // namespace

TableKind common_kind(std::span<const TablePointer> tables) {
  require(!tables.empty(), "there are no tables");
  TableKind common = tables.front()->kind();
  for (const TablePointer& table : tables) common = common_kind(common, table->kind());
  return common;
}

CountRule settle_rule(SetOperation operation, CountRule counts) {
  if (operation == SetOperation::subtract) {
    return counts == CountRule::difference ? counts : CountRule::first;
  }
  require(counts != CountRule::difference, "only a subtraction can keep the difference of counts");
  if (counts != CountRule::automatic) return counts;
  return operation == SetOperation::intersect ? CountRule::min : CountRule::sum;
}

void combine(std::span<const TablePointer> tables, SetOperation operation, CountRule counts,
             TableWorkspace& workspace, const KmerCounter::Sink& sink) {
  read_unchanged(tables, [&] {
    combine_runs(runs_of(tables, workspace), tables.size(), operation, counts, workspace.merging(),
                 sink);
  });
}

void list_holdings(std::span<const TablePointer> tables, const HoldingRule& rule,
                   TableWorkspace& workspace, const HoldingSink& sink) {
  read_unchanged(
      tables, [&] { list_holdings(runs_of(tables, workspace), rule, workspace.merging(), sink); });
}

std::vector<u64> count_shared(std::span<const TablePointer> tables, CountBounds bounds,
                              TableWorkspace& workspace) {
  std::vector<u64> shared;
  read_unchanged(tables, [&] {
    shared = count_shared(runs_of(tables, workspace), tables.size(), bounds, workspace.merging());
  });
  return shared;
}

}  // namespace lexrow::kmers
