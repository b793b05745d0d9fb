// The algorithms of this folder are written once for both back ends. Each is a template over a back
// end's `Primitives` (cpu/primitives.hpp, cuda/primitives.cuh), whose loops run their lambdas.
#pragma once

#include <span>
#include <string>

#include "base/failure.hpp"
#include "base/scratch.hpp"
#include "jobs/column_job.hpp"
#include "jobs/row_job.hpp"

namespace lexrow::columns {

using base::Buffer;
using jobs::Column;
using jobs::Indices;

/// A table as a loop sees it: all of its rows, or those of a list.
struct Rows {
  Column first;  ///< By value, since it decides most comparisons.
  const Column* later = nullptr;
  u64 later_count = 0;
  u64 count = 0;
  Indices list{};

  /// The position in the columns of row i.
  LEXROW_HOST_DEVICE u64 operator[](u64 i) const { return list ? list[i] : i; }

  [[nodiscard]] Rows listed(Indices positions, u64 size) const {
    return {first, later, later_count, size, positions};
  }
};

/// Compares by positions in the columns.
LEXROW_HOST_DEVICE inline int compare(const Rows& a, u64 i, const Rows& b, u64 j) {
  int order = compare(a.first, i, b.first, j);
  for (u64 c = 0; order == 0 && c < a.later_count; ++c)
    order = compare(a.later[c], i, b.later[c], j);
  return order;
}

/// An array of positions or ranks, of 32 bits where that is enough.
struct IndexBuffer {
  IndexBuffer() = default;
  IndexBuffer(base::Scratch& scratch, u64 count, u64 largest)
      : width(largest >> 32 == 0 ? 4 : 8), bytes(scratch.take<u8>(count * width)) {}

  operator Indices() const { return {bytes.data(), width}; }

  u32 width = 0;
  Buffer<u8> bytes;
};

/// A table's columns, and what the back end's loops need to read them.
struct ColumnTable {
  std::span<const Column> columns;
  Buffer<Column> later;
  Rows rows;
};

/// Those of a job, in its order.
using Tables = std::span<const ColumnTable>;

/// Checks first that every code points into its dictionary, since no later loop does.
template <class Primitives>
ColumnTable open_table(const Primitives& run, const jobs::Columns& columns) {
  for (u64 c = 0; c < columns.size(); ++c) {
    const Column column = columns[c];
    if (column.codes == nullptr || column.codes_are_checked) continue;
    const u64 fault = run.find_first(column.rows, [=] LEXROW_HOST_DEVICE(u64 row) {
      return !column.is_null(row) && column.entry(row) >= column.code_limit;
    });
    if (fault == column.rows) continue;
    reject("column " + std::to_string(c) + ": code " + std::to_string(fault) +
           " points outside the dictionary");
  }
  ColumnTable table{columns, run.upload(std::span(columns).subspan(1)), {}};
  table.rows = {columns.front(), table.later.data(), columns.size() - 1, columns.front().rows};
  return table;
}

/// The first row that sorts before the one above it, or `rows.count`. It reads little further.
template <class Primitives>
u64 first_out_of_order(const Primitives& run, const Rows& rows) {
  return run.find_first(rows.count, [=] LEXROW_HOST_DEVICE(u64 i) {
    return i > 0 && compare(rows, rows[i - 1], rows, rows[i]) > 0;
  });
}

/// The job that sorts `count` numbers in place, or with `order` writes their order.
inline jobs::RowJob sort_of(Type type, void* numbers, u64 count, Indices order = {}) {
  return {.type = type,
          .rows = 1,
          .columns = count,
          .kept = count,
          .input = static_cast<const u8*>(numbers),
          .input_stride = count,
          .output = order ? nullptr : static_cast<u8*>(numbers),
          .output_stride = count,
          .order = order};
}

}  // namespace lexrow::columns
