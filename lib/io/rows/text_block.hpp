#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <lexrow/io/rows.hpp>

#include "base/text_buffer.hpp"
#include "io/rows/table_layout.hpp"

namespace lexrow::io::rows {

struct BadCell {
  std::string_view spelling;
  u64 column = 0;  ///< From 1.
  std::string problem;
};

/// Some whole records of a text table: what one thread parses, and later writes.
class alignas(64) TextBlock {
 public:
  struct Row {
    u64 end = 0;  ///< Among the keys.
    std::string_view label;
    char decimal_mark = '.';
  };

  /// Stops at the first bad cell. The text has to outlive the block's use.
  void parse(std::string_view text, const TableLayout& layout, bool descending);

  [[nodiscard]] const std::optional<BadCell>& bad_cell() const { return bad_cell_; }
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
  /// One for each value. They rise in the wanted order.
  [[nodiscard]] const std::vector<u64>& keys() const { return keys_; }
  /// The rows of separators only that were skipped in front of the last row, and behind it.
  [[nodiscard]] u64 skipped() const { return skipped_; }
  [[nodiscard]] u64 skipped_at_end() const { return skipped_at_end_; }

  /// `order` is the stable argsort of each row's keys, and is refined on the way.
  void write(u64* order, const TableLayout& layout, const RowFileOptions& options,
             base::TextBuffer& text);

 private:
  /// A value whose key ties with others, and where its tail lies.
  struct Tied {
    u64 chunk;  // The tail's first bytes.
    u64 column;
    u64 begin;
    u64 end;
  };

  void add_row(const TableReader& reader, const TableLayout& layout, bool descending);
  char decimal_mark_of(const TableReader& reader, const TableLayout& layout);
  void order_by_tails(u64 start, std::span<u64> columns, char decimal_mark, bool descending);

  std::vector<Row> rows_;
  std::vector<u64> keys_;
  std::vector<std::string_view> spellings_;
  std::optional<BadCell> bad_cell_;
  u64 skipped_ = 0;
  u64 skipped_at_end_ = 0;

  std::vector<Tied> tied_;
  std::string tails_;
};

}  // namespace lexrow::io::rows
