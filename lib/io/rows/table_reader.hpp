#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "csv/reader.hpp"

namespace lexrow::io::rows {

/// As a separator, it stands for any run of spaces and tabs.
constexpr char blanks = ' ';

/// A cell without its quotes, and without the blanks inside them.
inline std::string_view content_of(std::string_view cell) {
  const bool quoted = cell.size() > 1 && cell.front() == '"' && cell.back() == '"';
  return quoted ? csv::trim_blanks(cell.substr(1, cell.size() - 2)) : cell;
}

/// Whether a cell is a number under either decimal mark, or a missing value.
bool is_value(std::string_view cell);

/// How many of the last cells hold nothing, not even quotes.
u64 count_empty_at_end(std::span<const std::string_view> cells);

/// Reads the lines of a numeric table: CSV records with padding and comments. Blank lines are
/// passed over.
class TableReader {
 public:
  enum class Comments {
    none,
    all,
    /// A line such as "#1,3,2", with no blank behind the '#' and only values behind its first
    /// cell, is a row with a label.
    not_close_labels,
    /// So is "# of items,9,2", where blanks do not separate.
    not_labels,
  };

  TableReader(std::string_view text, char separator, Comments comments);

  /// Moves to the next line, and returns false if there is none.
  bool next();

  /// With their quotes, and without a comment behind them. A comment line has none.
  [[nodiscard]] std::span<const std::string_view> cells() const { return cells_; }
  [[nodiscard]] bool has_only_separators() const;
  [[nodiscard]] std::string_view record() const { return reader_.record(); }
  [[nodiscard]] bool unclosed() const { return reader_.unclosed(); }

 private:
  [[nodiscard]] bool is_comment_line() const;
  void cut_comment();

  csv::Reader reader_;
  Comments comments_;
  std::span<const std::string_view> cells_;
  std::vector<std::string_view> cut_cells_;
};

}  // namespace lexrow::io::rows
