// Ordering, ranking, searching and merging tables of several columns.
//
// Rows compare by their first column, then by the second, and so on. Strings compare as in
// words.hpp and numbers as in rows.hpp; nulls equal one another. Every order is stable. Positions
// and ranks are 32- or 64-bit integers, signed or not. Outputs must not overlap inputs.
#pragma once

#include <cstddef>
#include <optional>
#include <variant>
#include <vector>

#include <lexrow/array.hpp>
#include <lexrow/context.hpp>
#include <lexrow/words.hpp>

namespace lexrow {

struct Numbers {
  Array values{};
  std::size_t count = 0;
  Memory memory = Memory::host;
};

/// Arrow's bitmap: row i is null if bit `offset + i` is 0, counted from the lowest bit of each
/// byte.
struct Validity {
  const void* bits = nullptr;  ///< Without a bitmap, no row is null.
  std::size_t offset = 0;
};

struct Column {
  std::variant<Numbers, Words, Strings> values{};
  /// With codes, `values` is a dictionary: the column has a row for each code, which is the number
  /// of that row's entry. Codes are integers of any size. A null row may have any code.
  std::optional<Numbers> codes{};
  Validity validity{};
  bool descending = false;
  bool nulls_first = false;  ///< Nulls otherwise come last, after NaN, in both directions.
  bool nan_first = false;
  bool natural = false;    ///< Digits in text compare as numbers, as in `lexrow sort -V`.
  bool fold_case = false;  ///< ASCII letters compare as upper case, as in `lexrow sort -f`.
};

/// At least one column. All have the same number of rows and lie in the same memory.
using Columns = std::vector<Column>;

/// Writes to `order[i]` the position of the row that sorts i-th. `options.descending` turns every
/// column's direction round, and `options.top` keeps only the start of the order.
void argsort_table(Context& context, const Columns& table, Array order,
                   const WordOptions& options = {});

/// Numbers the distinct rows from 0 in sorted order, and returns how many there are. Writes each
/// row's number to `ranks`, and the position where each distinct row first occurs to `first`. Both
/// arrays need an entry for each row.
std::size_t rank(Context& context, const Columns& table, Array ranks, Array first);

enum class Side {
  left,   ///< In front of the rows that equal the query: the lower bound.
  right,  ///< Behind them: the upper bound.
};

struct SearchOptions {
  Side side = Side::left;
  Array order{};  ///< The table's order, if its rows are not sorted where they lie.
};

/// Writes to `places[i]` the place in the sorted table where row i of `queries` belongs. The
/// queries have the table's kinds of column (text, or numbers of one type), and compare by the
/// table's flags. That the table is sorted is not checked, since that would read all of it.
void search(Context& context, const Columns& table, const Columns& queries, Array places,
            const SearchOptions& options = {});

/// Writes the order of the sorted tables' rows, numbered through from the first table to the last.
/// They have the same kinds of column, and compare by the first table's flags. A table that is not
/// sorted is an error.
void merge(Context& context, const std::vector<Columns>& tables, Array order);

}  // namespace lexrow
