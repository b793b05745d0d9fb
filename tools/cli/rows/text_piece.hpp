#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/io/text_buffer.hpp"
#include "cli/rows/cells.hpp"
#include "cli/rows/request.hpp"
#include "cli/rows/table_layout.hpp"

namespace lexrow::cli::rows {

struct BadCell {
  std::string_view spelling;
  u64 column = 0;  ///< From 1.
  std::string problem;
};

/// Some whole records of a text table: what one thread parses, and later writes.
class TextPiece {
 public:
  /// Stops at the first bad cell. The text has to outlive the piece's use.
  void parse(std::string_view text, const TableLayout& layout);

  [[nodiscard]] const std::optional<BadCell>& bad_cell() const { return bad_cell_; }
  [[nodiscard]] const std::vector<double>& values() const { return values_; }
  /// Where each row ends among the values.
  [[nodiscard]] const std::vector<u64>& row_ends() const { return row_ends_; }

  /// `order` is the argsort of each row's values, and is refined on the way.
  void write(u64* order, const TableLayout& layout, const Options& options, TextBuffer& text) const;

 private:
  bool add_row(const std::vector<Cell>& cells, const TableLayout& layout);
  void order_ties_exactly(u64 start, std::span<u64> order, char decimal_mark,
                          bool descending) const;

  std::vector<double> values_;
  std::vector<std::string_view> spellings_;
  std::vector<u64> row_ends_;
  std::vector<std::string_view> labels_;
  std::optional<BadCell> bad_cell_;
};

}  // namespace lexrow::cli::rows
