// The rules by which the start of a text table tells how to read it. docs/rows.md states them.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include <lexrow/io/rows.hpp>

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
  /// What was sorted although it may be pandas' column names or index, and how to say so.
  std::string doubt{};

  [[nodiscard]] TableReader reader(std::string_view text) const {
    using enum TableReader::Comments;
    if (!comments) return {text, separator, none};
    return {text, separator, labels ? not_labels : all};
  }
};

/// Works out what the format leaves open.
TableLayout find_layout(std::string_view sample, const TableFormat& format);

/// The mark of the first number that only one mark can read; or else the separator's usual mark, if
/// a number such as 1.234 has it; or else 0.
class DecimalMarkFinder {
 public:
  explicit DecimalMarkFinder(char separator) : separator_(separator) {}

  /// Returns whether later cells can still change the mark.
  bool add(std::span<const std::string_view> cells);
  [[nodiscard]] char mark() const { return mark_; }

 private:
  char separator_;
  char mark_ = 0;
};

}  // namespace lexrow::io::rows
