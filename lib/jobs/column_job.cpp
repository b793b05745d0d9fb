#include "jobs/column_job.hpp"

#include <algorithm>
#include <cmath>

#include "jobs/word_job.hpp"

namespace lexrow::jobs {
namespace {

/// Of reading and comparing one row on the CPU, and in a kernel.
constexpr double cpu_comparison = 8 * nanosecond;
constexpr double gpu_comparison = 0.02 * nanosecond;

/// Each text column is ranked, and then the keys of all columns are sorted.
Cost cost_of_sorting(const Columns& table) {
  const u64 rows = table.front().rows;
  Cost cost = sorting_cost(rows, 0);
  if (cost.gpu_scratch_bytes == Cost::too_large) return cost;
  u64 largest_sort = cost.gpu_scratch_bytes;
  u64 buffers = rows * (round_up(9 * table.size(), 8) + sizeof(u32));
  for (const Column& column : table) {
    if (!column.is_text) continue;
    const Cost ranking = sorting_cost(column.values.count, column.values.size());
    cost.cpu_seconds += ranking.cpu_seconds;
    cost.gpu_seconds += ranking.gpu_seconds;
    largest_sort = std::max(largest_sort, ranking.gpu_scratch_bytes);
    buffers += column.values.count * sizeof(u32) + column.values.size();
  }
  cost.gpu_scratch_bytes = largest_sort + buffers + table.size() * 2 * sizeof(Column);
  return cost;
}

/// Of a job that does little but compare rows.
Cost cost_of_comparing(double comparisons, u64 scratch_bytes) {
  return {.cpu_seconds = comparisons * cpu_comparison,
          .gpu_seconds = 100 * microsecond + comparisons * gpu_comparison,
          .gpu_scratch_bytes = scratch_bytes};
}

// For each task, its arrays besides the tables, and its cost.

Operands arrays_of(OrderTask& task, const ColumnJob& /*job*/) {
  return {{"order", Access::write, task.order, task.kept}};
}

Cost cost_of(const OrderTask& task, const ColumnJob& job) {
  const u64 rows = job.table_rows();
  Cost cost = cost_of_sorting(job.tables.front());
  cost.cpu_seconds =
      std::min(cost.cpu_seconds, rows * cpu_comparison + 4 * cost.cpu_seconds * task.kept / rows);
  return cost;
}

Operands arrays_of(DistinctTask& task, const ColumnJob& job) {
  const u64 rows = job.table_rows();
  return {{"ranks", Access::write, task.ranks, rows},
          Operand("first", Access::write, task.first, rows).filled_to(*task.distinct),
          Operand("counts", Access::write, task.counts, rows).filled_to(*task.distinct)};
}

Cost cost_of(const DistinctTask& task, const ColumnJob& job) {
  Cost cost = cost_of_sorting(job.tables.front());
  cost.gpu_scratch_bytes += task.ranks || task.counts ? 0 : job.table_rows() * sizeof(u32);
  return cost;
}

Operands arrays_of(GroupTask& task, const ColumnJob& job) {
  const u64 rows = job.table_rows();
  return {{"order", Access::write, task.order, rows},
          Operand("bounds", Access::write, task.bounds, rows + 1).filled_to(*task.bound_count)};
}

Cost cost_of(const GroupTask& /*task*/, const ColumnJob& job) {
  return cost_of_sorting(job.tables.front());
}

Operands arrays_of(SortedTask& task, const ColumnJob& job) {
  return {{"order", Access::read, task.order, job.table_rows()}};
}

Cost cost_of(const SortedTask& /*task*/, const ColumnJob& job) {
  return cost_of_comparing(job.table_rows(), 2 * job.tables.front().size() * sizeof(Column));
}

Operands arrays_of(MemberTask& task, const ColumnJob& job) {
  return {{"found", Access::write, task.found, job.query_rows()}};
}

Cost cost_of(const MemberTask& /*task*/, const ColumnJob& job) {
  const u64 slots = std::max<u64>(4 * job.table_rows(), 1 << 16);
  return cost_of_comparing(2.0 * (job.table_rows() + job.query_rows()),
                           slots * sizeof(u64) + 4 * job.tables.front().size() * sizeof(Column));
}

Operands arrays_of(PrefixTask& task, const ColumnJob& job) {
  return {{"order", Access::read, task.order, job.table_rows()},
          {"begins", Access::write, task.begins, job.query_rows()},
          {"ends", Access::write, task.ends, job.query_rows()}};
}

Cost cost_of(const PrefixTask& /*task*/, const ColumnJob& job) {
  return cost_of_comparing(2 * job.query_rows() * std::log2(job.table_rows() + 2), sizeof(Column));
}

Operands arrays_of(SearchTask& task, const ColumnJob& job) {
  return {{"order", Access::read, task.order, job.table_rows()},
          {"places", Access::write, task.places, job.query_rows()},
          {"found", Access::write, task.found, job.query_rows()}};
}

Cost cost_of(const SearchTask& /*task*/, const ColumnJob& job) {
  const u64 count = job.query_rows();
  return cost_of_comparing(count * std::log2(job.table_rows() + 2) / 2,
                           cost_of_sorting(job.tables.back()).gpu_scratch_bytes + 20 * count);
}

Operands arrays_of(MergeTask& task, const ColumnJob& /*job*/) {
  return {{"order", Access::write, task.order, task.rows}};
}

Cost cost_of(const MergeTask& task, const ColumnJob& job) {
  const u64 tables = job.tables.size();
  const double comparisons = task.rows * (1 + std::log2(tables));
  const u64 views = tables * (job.tables.front().size() + 2) * sizeof(Column);
  return {.cpu_seconds = comparisons * cpu_comparison,
          .gpu_seconds = tables * 30 * microsecond + 4 * comparisons * gpu_comparison,
          .gpu_scratch_bytes = (tables > 2 ? task.rows * task.order.width : 0) + views};
}

}  // namespace

Operands ColumnJob::operands() {
  Operands all;
  for (Columns& table : tables) {
    for (Column& column : table) column.declare(all);
  }
  const Operands own = std::visit([&](auto& given) { return arrays_of(given, *this); }, task);
  all.insert(all.end(), own.begin(), own.end());
  return all;
}

Cost ColumnJob::cost(InstructionSet /*set*/) const {
  return std::visit([&](const auto& given) { return cost_of(given, *this); }, task);
}

}  // namespace lexrow::jobs
