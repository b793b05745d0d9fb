// The groups of equal rows: their ranks, first rows and bounds, and whether they are in order.
#pragma once

#include "columns/order.hpp"

namespace lexrow::columns {

/// Gives the rows to the word sorter for the outputs of `words`, and returns how many are distinct.
template <class Primitives>
u64 find_distinct(const Primitives& run, const ColumnTable& table, jobs::WordJob words) {
  RowKeys keys;
  if (is_plain_text(table, table.rows)) {
    words.table = table.rows.first.values;
    words.descending = table.rows.first.descending;
  } else {
    keys = pack_keys(run, plan_encoding(run, table, table.rows), table.rows);
    words.table = keys.words;
  }
  return run.sort(words).distinct;
}

template <class Primitives>
void perform(const Primitives& run, Tables tables, const jobs::DistinctTask& task) {
  using Output = jobs::WordJob::Output;
  const ColumnTable& table = tables.front();
  const u64 rows = table.rows.count;
  const IndexBuffer own_counts(run.scratch(), task.ranks || task.counts ? 0 : rows, rows);
  const jobs::WordJob outputs{.output = task.ranks ? Output::ranks : Output::counts,
                              .first = task.first,
                              .counts = task.counts ? task.counts : Indices(own_counts),
                              .ranks = task.ranks};
  *task.distinct = find_distinct(run, table, outputs);
  if (!task.input_order) return;
  const Type type = task.first.width == 4 ? Type::uint32 : Type::uint64;
  sort_of(type, task.first.data, *task.distinct).run(run.workspace);
}

/// The table may be empty.
template <class Primitives>
void perform(const Primitives& run, Tables tables, const jobs::GroupTask& task) {
  const ColumnTable& table = tables.front();
  const Rows rows = table.rows.listed(task.order, table.rows.count);
  if (rows.count > 0) order_rows(run, table, table.rows, task.order);

  const auto buffer = run.scratch().template take<u64>(rows.count + 1);
  *task.bound_count = run.filter(rows.count + 1, buffer.span(), [=] LEXROW_HOST_DEVICE(u64 i) {
    return i == 0 || i == rows.count || compare(rows, rows[i - 1], rows, rows[i]) != 0;
  });
  const u64* const found = buffer.data();
  const Indices bounds = task.bounds;
  run.for_each(*task.bound_count, [=] LEXROW_HOST_DEVICE(u64 i) { bounds.set(i, found[i]); });
}

template <class Primitives>
void perform(const Primitives& run, Tables tables, const jobs::SortedTask& task) {
  const ColumnTable& table = tables.front();
  const Rows rows = table.rows.listed(task.order, table.rows.count);
  *task.sorted = first_out_of_order(run, rows) == rows.count;
}

}  // namespace lexrow::columns
