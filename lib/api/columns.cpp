#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <lexrow/columns.hpp>

#include "api/checks.hpp"
#include "api/column_checks.hpp"
#include "exec/execute.hpp"
#include "jobs/word_job.hpp"
#include "tables/arrow_column.hpp"

namespace lexrow {
namespace {

using api::checked_columns;
using api::checked_queries;
using api::CheckedColumns;
using api::run_task;

/// An order that is not given stays null.
jobs::Indices checked_input_order(Context& context, const CheckedColumns& table, Array order) {
  if (order.data() == nullptr) return {};
  return api::checked_positions(context, table.memory(), order, table.rows(), table.rows(),
                                "order");
}

/// Plain text is a job for the word sorter alone, which can be cut for several GPUs.
bool is_plain_text(const CheckedColumns& table) {
  const jobs::Column& column = table.columns.front();
  return table.columns.size() == 1 && column.is_text && !column.codes && !column.validity;
}

/// Returns the number of distinct words, if the outputs of `job` need it.
u64 sort_plain_text(Context& context, const CheckedColumns& table, jobs::WordJob job) {
  jobs::WordResult result;
  job.table = table.columns.front().values;
  job.memory = table.memory();
  job.descending = table.columns.front().descending;
  job.result = &result;
  exec::execute(context, job);
  return result.distinct;
}

/// `task` has its arrays.
u64 find_distinct(Context& context, const CheckedColumns& table, jobs::DistinctTask task) {
  if (table.rows() == 0) return 0;
  if (task.counts && is_plain_text(table)) {
    return sort_plain_text(
        context, table,
        {.output = jobs::WordJob::Output::counts, .first = task.first, .counts = task.counts});
  }
  u64 distinct = 0;
  task.distinct = &distinct;
  run_task(context, task, table);
  return distinct;
}

}  // namespace

Columns columns_of(const Arrow& batch) {
  return allocating([&] { return tables::fields_of(batch); });
}

void argsort_table(Context& context, const Columns& table, Array order,
                   const WordOptions& options) {
  allocating([&] {
    const auto checked = checked_columns(context, table, {.reversed = options.descending});
    const u64 kept = std::min(options.top, checked.rows());
    const jobs::Indices positions = api::checked_order(order, kept, checked.rows(), "order");
    if (kept == 0) return;
    if (kept == checked.rows() && is_plain_text(checked)) {
      sort_plain_text(context, checked, {.order = positions});
    } else {
      run_task(context, jobs::OrderTask{positions, kept}, checked);
    }
  });
}

std::size_t rank(Context& context, const Columns& table, Array ranks, Array first) {
  return allocating([&] {
    const CheckedColumns checked = checked_columns(context, table);
    const u64 rows = checked.rows();
    return find_distinct(context, checked,
                         {.ranks = api::checked_order(ranks, rows, rows, "ranks"),
                          .first = api::checked_order(first, rows, rows, "first")});
  });
}

std::size_t count_distinct_rows(Context& context, const Columns& table, Array first, Array counts) {
  return allocating([&] {
    const CheckedColumns checked = checked_columns(context, table);
    const u64 rows = checked.rows();
    return find_distinct(context, checked,
                         {.first = api::checked_order(first, rows, rows, "first"),
                          .counts = api::checked_output_indices(counts, rows, rows, "counts")});
  });
}

std::size_t unique(Context& context, const Columns& table, Array first,
                   const UniqueOptions& options) {
  return allocating([&] {
    const CheckedColumns checked = checked_columns(context, table);
    const u64 rows = checked.rows();
    return find_distinct(context, checked,
                         {.first = api::checked_order(first, rows, rows, "first"),
                          .input_order = options.input_order});
  });
}

std::size_t group(Context& context, const Columns& table, Array order, Array bounds) {
  return allocating([&] {
    const CheckedColumns checked = checked_columns(context, table);
    const u64 rows = checked.rows();
    u64 count = 0;
    const jobs::GroupTask task{api::checked_order(order, rows, rows, "order"),
                               api::checked_output_indices(bounds, rows + 1, rows, "bounds"),
                               &count};
    run_task(context, task, checked);
    return count - 1;
  });
}

bool is_sorted(Context& context, const Columns& table, Array order) {
  return allocating([&] {
    const CheckedColumns checked = checked_columns(context, table);
    bool sorted = true;
    const jobs::SortedTask task{checked_input_order(context, checked, order), &sorted};
    if (checked.rows() > 0) run_task(context, task, checked);
    return sorted;
  });
}

void search(Context& context, const Columns& table, const Columns& queries, Array places,
            const SearchOptions& options) {
  allocating([&] {
    const CheckedColumns checked = checked_columns(context, table);
    const CheckedColumns sought = checked_queries(context, queries, checked);
    jobs::SearchTask task{.right = options.side == Side::right};
    task.places = api::checked_output_indices(places, sought.rows(), checked.rows(), "places");
    task.order = checked_input_order(context, checked, options.order);
    run_task(context, task, checked, &sought);
  });
}

void contains(Context& context, const Columns& table, const Columns& queries, Array found) {
  allocating([&] {
    const CheckedColumns checked = checked_columns(context, table);
    const CheckedColumns sought = checked_queries(context, queries, checked);
    run_task(context, jobs::MemberTask{api::checked_flags(found, sought.rows())}, checked, &sought);
  });
}

void merge(Context& context, const std::vector<Columns>& tables, Array order) {
  if (tables.empty()) return;
  allocating([&] {
    std::vector<CheckedColumns> checked;
    checked.reserve(tables.size());
    jobs::ColumnJob job;
    u64 rows = 0;
    for (const Columns& table : tables) {
      checked.push_back(checked_columns(context, table,
                                        {.model = checked.empty() ? nullptr : &checked.front(),
                                         .where = " of table " + std::to_string(checked.size())}));
      job.tables.push_back(checked.back().columns);
      rows += checked.back().rows();
    }
    job.memory = checked.front().memory();
    job.task = jobs::MergeTask{api::checked_order(order, rows, rows, "order"), rows};
    if (rows > 0) exec::execute(context, std::move(job));
  });
}

}  // namespace lexrow
