#include "jobs/column_jobs.hpp"

#include <algorithm>
#include <cmath>

#include "jobs/word_job.hpp"

namespace lexrow::jobs {
namespace {

/// Of reading and comparing one row on the CPU, and in a kernel.
constexpr double cpu_comparison = 8 * nanosecond;
constexpr double gpu_comparison = 0.02 * nanosecond;

void declare(Columns& table, Operands& operands) {
  for (Column& column : table) column.declare(operands);
}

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

}  // namespace

Operands OrderJob::operands() {
  Operands all;
  declare(table, all);
  all.emplace_back("order", Access::write, order, kept);
  return all;
}

Cost OrderJob::cost(InstructionSet /*set*/) const {
  const u64 rows = table.front().rows;
  Cost cost = cost_of_sorting(table);
  cost.cpu_seconds =
      std::min(cost.cpu_seconds, rows * cpu_comparison + 4 * cost.cpu_seconds * kept / rows);
  return cost;
}

Operands RankJob::operands() {
  Operands all;
  declare(table, all);
  all.emplace_back("ranks", Access::write, ranks, table.front().rows);
  all.push_back(Operand("first", Access::write, first, table.front().rows).filled_to(*distinct));
  return all;
}

Cost RankJob::cost(InstructionSet /*set*/) const { return cost_of_sorting(table); }

Operands DistinctJob::operands() {
  const u64 rows = table.front().rows;
  Operands all{Operand("first", Access::write, first, rows).filled_to(*distinct),
               Operand("counts", Access::write, counts, rows).filled_to(*distinct)};
  declare(table, all);
  return all;
}

Cost DistinctJob::cost(InstructionSet /*set*/) const {
  Cost cost = cost_of_sorting(table);
  cost.gpu_scratch_bytes += counts ? 0 : table.front().rows * sizeof(u32);
  return cost;
}

Operands GroupJob::operands() {
  const u64 rows = table.front().rows;
  Operands all{{"order", Access::write, order, rows},
               Operand("bounds", Access::write, bounds, rows + 1).filled_to(*bound_count)};
  declare(table, all);
  return all;
}

Cost GroupJob::cost(InstructionSet /*set*/) const { return cost_of_sorting(table); }

Operands SortedJob::operands() {
  Operands all{{"order", Access::read, order, table.front().rows}};
  declare(table, all);
  return all;
}

Cost SortedJob::cost(InstructionSet /*set*/) const {
  return cost_of_comparing(table.front().rows, 2 * table.size() * sizeof(Column));
}

Operands MemberJob::operands() {
  Operands all{{"found", Access::write, found, queries.front().rows}};
  declare(table, all);
  declare(queries, all);
  return all;
}

Cost MemberJob::cost(InstructionSet /*set*/) const {
  const u64 rows = table.front().rows;
  return cost_of_comparing(
      2.0 * (rows + queries.front().rows),
      std::max<u64>(4 * rows, 1 << 16) * sizeof(u64) + 4 * table.size() * sizeof(Column));
}

Operands PrefixJob::operands() {
  Operands all{{"order", Access::read, order, text.rows},
               {"begins", Access::write, begins, prefixes.front().rows},
               {"ends", Access::write, ends, prefixes.front().rows}};
  text.declare(all);
  declare(prefixes, all);
  return all;
}

Cost PrefixJob::cost(InstructionSet /*set*/) const {
  return cost_of_comparing(2 * prefixes.front().rows * std::log2(text.rows + 2), sizeof(Column));
}

Operands SearchJob::operands() {
  Operands all;
  declare(table, all);
  declare(queries, all);
  all.emplace_back("order", Access::read, order, table.front().rows);
  all.emplace_back("places", Access::write, places, queries.front().rows);
  all.emplace_back("found", Access::write, found, queries.front().rows);
  return all;
}

Cost SearchJob::cost(InstructionSet /*set*/) const {
  const u64 count = queries.front().rows;
  return cost_of_comparing(count * std::log2(table.front().rows + 2) / 2,
                           cost_of_sorting(queries).gpu_scratch_bytes + 20 * count);
}

Operands MergeJob::operands() {
  Operands all;
  for (Columns& table : tables) declare(table, all);
  all.emplace_back("order", Access::write, order, rows);
  return all;
}

Cost MergeJob::cost(InstructionSet /*set*/) const {
  const double comparisons = rows * (1 + std::log2(tables.size()));
  const u64 views = tables.size() * (tables.front().size() + 2) * sizeof(Column);
  return {.cpu_seconds = comparisons * cpu_comparison,
          .gpu_seconds = tables.size() * 30 * microsecond + 4 * comparisons * gpu_comparison,
          .gpu_scratch_bytes = (tables.size() > 2 ? rows * order.width : 0) + views};
}

}  // namespace lexrow::jobs
