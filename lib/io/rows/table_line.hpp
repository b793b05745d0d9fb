#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include "csv/number.hpp"
#include "io/rows/table_reader.hpp"

namespace lexrow::io::rows {

/// What the rules of the layout ask about one line.
struct TableLine {
  enum class Kind { empty, missing, number, text };

  std::string_view record;
  std::string_view first_cell;
  Kind first_kind = Kind::empty;
  u64 cells = 0;
  u64 empty_at_end = 0;
  u64 numbers = 0;
  u64 missing = 0;  ///< Those that are spelled out.
  // These are of the cells behind the first.
  u64 later_texts = 0;
  u64 later_empty = 0;
  u64 later_quoted = 0;
  u64 later_integers = 0;

  /// Its cells read 0, 1, 2 and so on, as pandas names columns, perhaps behind one that is no
  /// number.
  bool counts_columns = true;

  TableLine() = default;

  TableLine(const TableReader& reader, char separator)
      : record(reader.record()),
        first_cell(reader.cells().front()),
        first_kind(kind_of(first_cell, separator)),
        empty_at_end(count_empty_at_end(reader.cells())) {
    const u64 uncounted = first_kind == Kind::number ? 0 : 1;
    for (const std::string_view cell : reader.cells()) {
      const Kind kind = kind_of(cell, separator);
      numbers += kind == Kind::number;
      missing += kind == Kind::missing;
      counts_columns = counts_columns &&
                       (cells < uncounted || content_of(cell) == std::to_string(cells - uncounted));
      if (cells++ == 0) continue;
      later_texts += kind == Kind::text;
      later_empty += kind == Kind::empty;
      later_quoted += cell.starts_with('"');
      later_integers += kind == Kind::number && is_integer(cell);
    }
    counts_columns &= numbers > 1;
  }

  /// Titles and names hold no number. A line that holds one and text too is a row with an error.
  [[nodiscard]] bool is_row() const { return numbers > 0 || (missing > 0 && later_texts == 0); }

  static bool is_integer(std::string_view cell) {
    return cell.find_first_not_of("\"-0123456789") == std::string_view::npos;
  }

 private:
  static Kind kind_of(std::string_view cell, char separator) {
    if (content_of(cell).empty()) return Kind::empty;
    // "100 200,5 300" is a row of three numbers with a decimal comma, not of two with grouped
    // digits.
    const bool has_bare_blank = !cell.starts_with('"') && cell.find(' ') != std::string_view::npos;
    if (!is_value(cell) || (separator == ',' && has_bare_blank)) return Kind::text;
    return csv::number_key(content_of(cell), '.') == csv::missing_key ? Kind::missing
                                                                      : Kind::number;
  }
};

}  // namespace lexrow::io::rows
