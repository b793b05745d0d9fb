#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <lexrow/columns.hpp>

#include "api/checks.hpp"
#include "api/column_checks.hpp"
#include "api/tables.hpp"
#include "exec/execute.hpp"
#include "jobs/word_job.hpp"
#include "tables/arrow_column.hpp"

namespace lexrow {
namespace {

using api::checked_columns;
using api::CheckedColumns;

CheckedColumns checked_queries(Context& context, const Columns& queries,
                               const CheckedColumns& table) {
  return checked_columns(context, queries, {.model = &table, .where = " of `queries`"});
}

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

u64 find_distinct(Context& context, const Columns& columns, Array first, const Array* counts,
                  bool input_order) {
  const CheckedColumns table = checked_columns(context, columns);
  const u64 rows = table.rows();
  u64 distinct = 0;
  jobs::DistinctJob job{.table = table.columns,
                        .memory = table.memory(),
                        .first = api::checked_order(first, rows, rows, "first"),
                        .input_order = input_order,
                        .distinct = &distinct};
  if (counts != nullptr) job.counts = api::checked_output_indices(*counts, rows, rows, "counts");
  if (rows == 0) return 0;
  if (job.counts && is_plain_text(table)) {
    return sort_plain_text(
        context, table,
        {.output = jobs::WordJob::Output::counts, .first = job.first, .counts = job.counts});
  }
  exec::execute(context, std::move(job));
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
    jobs::OrderJob job{.table = checked.columns, .memory = checked.memory()};
    job.kept = std::min(options.top, checked.rows());
    job.order = api::checked_order(order, job.kept, checked.rows(), "order");
    if (job.kept == 0) return;
    if (job.kept == checked.rows() && is_plain_text(checked)) {
      sort_plain_text(context, checked, {.order = job.order});
    } else {
      exec::execute(context, std::move(job));
    }
  });
}

std::size_t rank(Context& context, const Columns& table, Array ranks, Array first) {
  return allocating([&] {
    const CheckedColumns checked = checked_columns(context, table);
    const u64 rows = checked.rows();
    u64 distinct = 0;
    jobs::RankJob job{.table = checked.columns, .memory = checked.memory(), .distinct = &distinct};
    job.ranks = api::checked_order(ranks, rows, rows, "ranks");
    job.first = api::checked_order(first, rows, rows, "first");
    if (rows > 0) exec::execute(context, std::move(job));
    return distinct;
  });
}

std::size_t count_distinct_rows(Context& context, const Columns& table, Array first, Array counts) {
  return allocating([&] { return find_distinct(context, table, first, &counts, false); });
}

std::size_t unique(Context& context, const Columns& table, Array first,
                   const UniqueOptions& options) {
  return allocating(
      [&] { return find_distinct(context, table, first, nullptr, options.input_order); });
}

std::size_t group(Context& context, const Columns& table, Array order, Array bounds) {
  return allocating([&] {
    const CheckedColumns checked = checked_columns(context, table);
    const u64 rows = checked.rows();
    u64 count = 0;
    jobs::GroupJob job{.table = checked.columns, .memory = checked.memory(), .bound_count = &count};
    job.order = api::checked_order(order, rows, rows, "order");
    job.bounds = api::checked_output_indices(bounds, rows + 1, rows, "bounds");
    exec::execute(context, std::move(job));
    return count - 1;
  });
}

bool is_sorted(Context& context, const Columns& table, Array order) {
  return allocating([&] {
    const CheckedColumns checked = checked_columns(context, table);
    bool sorted = true;
    jobs::SortedJob job{.table = checked.columns,
                        .memory = checked.memory(),
                        .order = checked_input_order(context, checked, order),
                        .sorted = &sorted};
    if (checked.rows() > 0) exec::execute(context, std::move(job));
    return sorted;
  });
}

void search(Context& context, const Columns& table, const Columns& queries, Array places,
            const SearchOptions& options) {
  allocating([&] {
    const CheckedColumns checked = checked_columns(context, table);
    const CheckedColumns sought = checked_queries(context, queries, checked);
    jobs::SearchJob job{.table = checked.columns,
                        .queries = sought.columns,
                        .memory = checked.memory(),
                        .right = options.side == Side::right};
    job.places = api::checked_output_indices(places, sought.rows(), checked.rows(), "places");
    job.order = checked_input_order(context, checked, options.order);
    if (sought.rows() > 0) exec::execute(context, std::move(job));
  });
}

void contains(Context& context, const Columns& table, const Columns& queries, Array found) {
  allocating([&] {
    const CheckedColumns checked = checked_columns(context, table);
    const CheckedColumns sought = checked_queries(context, queries, checked);
    jobs::MemberJob job{.table = checked.columns,
                        .queries = sought.columns,
                        .memory = checked.memory(),
                        .found = api::checked_flags(found, sought.rows())};
    if (sought.rows() > 0) exec::execute(context, std::move(job));
  });
}

void merge(Context& context, const std::vector<Columns>& tables, Array order) {
  if (tables.empty()) return;
  allocating([&] {
    std::vector<CheckedColumns> checked;
    checked.reserve(tables.size());
    jobs::MergeJob job;
    for (const Columns& table : tables) {
      checked.push_back(checked_columns(context, table,
                                        {.model = checked.empty() ? nullptr : &checked.front(),
                                         .where = " of table " + std::to_string(checked.size())}));
      job.tables.push_back(checked.back().columns);
      job.rows += checked.back().rows();
    }
    job.memory = checked.front().memory();
    job.order = api::checked_order(order, job.rows, job.rows, "order");
    if (job.rows > 0) exec::execute(context, std::move(job));
  });
}

}  // namespace lexrow
