#include "kmers/set_operations.hpp"

#include "base/failure.hpp"

namespace lexrow::kmers {
namespace {

std::vector<KmerRun> runs_of(std::span<const TablePointer> tables) {
  common_kind(tables);
  std::vector<KmerRun> runs;
  for (u32 i = 0; i < tables.size(); ++i) {
    for (const KmerRun& run : tables[i]->runs()) runs.emplace_back(run).table = i;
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
    combine_runs(runs_of(tables), tables.size(), operation, counts, workspace.merging(), sink);
  });
}

std::vector<u64> count_shared(std::span<const TablePointer> tables, CountBounds bounds,
                              TableWorkspace& workspace) {
  std::vector<u64> shared;
  read_unchanged(tables, [&] {
    shared = count_shared(runs_of(tables), tables.size(), bounds, workspace.merging());
  });
  return shared;
}

}  // namespace lexrow::kmers
