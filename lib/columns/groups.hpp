// The groups of equal rows: the first row of each, their bounds, and whether they are in order.
#pragma once

#include "columns/order.hpp"

namespace lexrow::columns {

template <class Primitives>
void list_distinct(const Primitives& run, const jobs::DistinctJob& job) {
  const u64 rows = job.table.front().rows;
  const IndexBuffer own_counts(run.scratch(), job.counts ? 0 : rows, rows);
  const u64 distinct =
      find_distinct(run, job.table,
                    jobs::WordJob{.output = jobs::WordJob::Output::counts,
                                  .first = job.first,
                                  .counts = job.counts ? job.counts : Indices(own_counts)});
  *job.distinct = distinct;
  if (!job.input_order) return;
  const jobs::RowJob sort_first{.type = job.first.width == 4 ? Type::uint32 : Type::uint64,
                                .rows = 1,
                                .columns = distinct,
                                .kept = distinct,
                                .input = job.first.data,
                                .input_stride = distinct,
                                .output = job.first.data,
                                .output_stride = distinct};
  sort_first.run(run.workspace);
}

/// The table may be empty.
template <class Primitives>
void group_table(const Primitives& run, const jobs::GroupJob& job) {
  const ColumnTable table = open_table(run, job.table);
  const Rows rows = table.rows.listed(job.order, table.rows.count);
  if (rows.count > 0) order_rows(run, table, table.rows, job.order);

  const auto buffer = run.scratch().template take<u64>(rows.count + 1);
  *job.bound_count = run.filter(rows.count + 1, buffer.span(), [=] LEXROW_HOST_DEVICE(u64 i) {
    return i == 0 || i == rows.count || compare(rows, rows[i - 1], rows, rows[i]) != 0;
  });
  const u64* const found = buffer.data();
  const Indices bounds = job.bounds;
  run.for_each(*job.bound_count, [=] LEXROW_HOST_DEVICE(u64 i) { bounds.set(i, found[i]); });
}

template <class Primitives>
void check_order(const Primitives& run, const jobs::SortedJob& job) {
  const ColumnTable table = open_table(run, job.table);
  const Rows rows = table.rows.listed(job.order, table.rows.count);
  *job.sorted = first_out_of_order(run, rows) == rows.count;
}

}  // namespace lexrow::columns
