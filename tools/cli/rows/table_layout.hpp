#pragma once

#include <string_view>

#include "cli/rows/request.hpp"
#include "core/basics.hpp"

namespace lexrow::cli::rows {

struct TableLayout {
  char separator = ',';
  char decimal_mark = '.';
  bool mark_is_a_guess = false;  ///< It matters in no row of the sample, but may in a later one.
  bool labels = false;           ///< The first cell of each row is not a value.
  u64 trailing_separators = 0;   ///< So many empty cells at the end of a row are not values.

  bool has_rows = false;
  u64 heading_bytes = 0;  ///< What lies in front of the first row: titles, names and empty lines.
  u64 headings = 0;       ///< The records there that are not empty.

  /// A number such as 1,234, if the table has no other that shows what the mark in it means.
  std::string_view ambiguous_number{};
};

/// Works out what the options leave open, from the start of a table.
TableLayout detect_layout(std::string_view sample, const TextOptions& options);

}  // namespace lexrow::cli::rows
