// The rules by which the start of a text table tells how to read it. docs/rows.md states them.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include <lexrow/io/rows.hpp>

#include "csv/guess.hpp"
#include "io/rows/table_reader.hpp"

namespace lexrow::io::rows {

struct TableLayout {
  char separator = ',';
  char decimal_mark = 0;  ///< 0 leaves it to each row.
  bool labels = false;    ///< The first cell of each row is not a value.
  bool comments = true;
  bool keep_empty = false;
  u64 empty_columns = 0;  ///< So many empty cells at the end of a row are not values.

  bool has_rows = false;
  u64 header_bytes = 0;  ///< What lies in front of the first row.
  u64 header_lines = 0;  ///< The titles and lines of names there.
  u64 header_comments = 0;
  /// Why the table cannot be sorted until the format says more.
  std::string ambiguity{};

  [[nodiscard]] TableReader reader(std::string_view text) const {
    using enum TableReader::Comments;
    if (!comments) return {text, separator, none};
    return {text, separator, labels ? not_labels : all};
  }
};

/// Works out what the format leaves open. The line above the sample may name its columns.
TableLayout find_layout(std::string_view sample, const TableFormat& format,
                        std::string_view line_above = {});

/// Adds cells up to the first that shows the mark.
void add_cells(std::span<const std::string_view> cells, csv::DecimalMarkFinder& finder);

/// The mark that a number shows; or else the separator's usual mark, if a number such as 1.234 has
/// it; or else 0.
char likely_mark(const csv::DecimalMarkFinder& finder, char separator);

}  // namespace lexrow::io::rows
