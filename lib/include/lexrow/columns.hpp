// Ordering, grouping, searching and merging tables of several columns.
//
// Rows compare by their first column, then by the second, and so on. Strings compare as in
// words.hpp and numbers as in rows.hpp; nulls equal one another. Every order is stable. Positions
// and ranks are 32- or 64-bit integers, signed or not. Outputs must not overlap inputs.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include <lexrow/array.hpp>
#include <lexrow/context.hpp>
#include <lexrow/words.hpp>

struct ArrowSchema;  // These two are the Arrow C data interface.
struct ArrowArray;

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

/// An array of the Arrow C data interface, with its own nulls and dictionary. lexrow only reads it,
/// and releases nothing. Structs compare field by field, and lists item by item.
struct Arrow {
  const ArrowSchema* schema = nullptr;
  const ArrowArray* array = nullptr;  ///< Of an `ArrowDeviceArray`, its member `array`.
  Memory memory = Memory::host;
  std::size_t first = 0;  ///< The column is at most `count` rows of the array, from this one on.
  std::size_t count = ~std::size_t{0};
};

struct Column {
  std::variant<Numbers, Words, Strings, std::span<const std::string_view>, Arrow> values{};
  /// With codes, `values` is a dictionary: the column has a row for each code, which is the number
  /// of that row's entry. Codes are integers of any size. A null row may have any code.
  std::optional<Numbers> codes{};
  Validity validity{};
  bool descending = false;
  bool nulls_first = false;  ///< Nulls otherwise come last, after NaN, in both directions.
  bool nan_first = false;
  bool natural = false;    ///< Digits in text compare as numbers, as in `lexrow sort -V`.
  bool fold_case = false;  ///< ASCII letters in text compare as upper case, as in `lexrow sort -f`.
};

/// At least one column. All have the same number of rows and lie in the same memory.
using Columns = std::vector<Column>;

/// A column for each field of a record batch, or of an array of structs that has no null row.
Columns columns_of(const Arrow& batch);

/// Writes to `order[i]` the position of the row that sorts i-th. `options.descending` turns every
/// column's direction round, and `options.top` keeps only the start of the order.
void argsort_table(Context& context, const Columns& table, Array order,
                   const WordOptions& options = {});

/// Numbers the distinct rows from 0 in sorted order, and returns how many there are. Writes each
/// row's number to `ranks`, and the position where each distinct row first occurs to `first`. Both
/// arrays need an entry for each row.
std::size_t rank(Context& context, const Columns& table, Array ranks, Array first);
std::size_t rank(Context& context, std::span<const std::string_view> strings, Array ranks,
                 Array first);

/// Returns the number of distinct rows and writes, in sorted order, the position where each first
/// occurs and how often it does. Both arrays need an entry for each row.
std::size_t count_distinct_rows(Context& context, const Columns& table, Array first, Array counts);

struct UniqueOptions {
  bool input_order = false;  ///< The positions rise. Otherwise they follow the order of the rows.
};

/// Returns the number of distinct rows, and writes the position where each first occurs. `first`
/// needs an entry for each row.
std::size_t unique(Context& context, const Columns& table, Array first,
                   const UniqueOptions& options = {});

/// Writes the order of the rows, and returns the number of groups of equal rows in it. Group g is
/// the entries of `order` from `bounds[g]` up to `bounds[g + 1]`. `bounds` needs one entry more
/// than there are rows.
std::size_t group(Context& context, const Columns& table, Array order, Array bounds);

/// Whether no row belongs in front of the one before it: as they lie, or in `order` if one is
/// given.
bool is_sorted(Context& context, const Columns& table, Array order = {});

enum class Side {
  left,   ///< In front of the rows that equal the query: the lower bound.
  right,  ///< Behind them: the upper bound.
};

struct SearchOptions {
  Side side = Side::left;
  Array order{};  ///< The table's order, if its rows are not sorted where they lie.
};

/// Writes to `places[i]` the place in the sorted table where row i of `queries` belongs. The
/// queries have the table's kinds of column (text, or values of one type), and compare by the
/// table's flags. That the table is sorted is not checked. For many calls on one table, see
/// `Index`.
void search(Context& context, const Columns& table, const Columns& queries, Array places,
            const SearchOptions& options = {});

/// Writes 1 to `found[i]` if row i of `queries` equals a row of the table, and otherwise 0. Neither
/// has to be sorted. The queries are as for `search`, and `found` holds 8-bit integers.
void contains(Context& context, const Columns& table, const Columns& queries, Array found);

/// Writes the order of the sorted tables' rows, numbered through from the first table to the last.
/// They have the same kinds of column, and compare by the first table's flags. A table that is not
/// sorted is an error.
void merge(Context& context, const std::vector<Columns>& tables, Array order);

}  // namespace lexrow
