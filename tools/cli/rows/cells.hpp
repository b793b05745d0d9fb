#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "core/basics.hpp"

namespace lexrow::cli::rows {

/// As a separator, it stands for any run of spaces and tabs.
constexpr char blanks = ' ';

/// Whether a byte can stand between numbers.
constexpr bool can_separate(char byte) {
  return std::string_view("\"\r\n.+-0123456789").find(byte) == std::string_view::npos;
}

struct Cell {
  std::string_view spelling;  ///< With its quotes, and without the blanks around it.
  std::string_view content;   ///< Without either.
};

/// Splits text into records and cells. A record ends at LF, CRLF or CR, unless that is inside a
/// cell in double quotes.
class RecordReader {
 public:
  RecordReader(std::string_view text, char separator);

  /// Reads the next record, and returns false if there is none.
  bool next();

  [[nodiscard]] const std::vector<Cell>& cells() const { return cells_; }
  /// Whether the record holds nothing but separators, blanks and empty quotes.
  [[nodiscard]] bool is_empty() const;
  /// The bytes up to the end of the record.
  [[nodiscard]] u64 position() const { return at_ - begin_; }

 private:
  [[nodiscard]] bool is_padding(char byte) const;
  void skip_padding();
  void skip_quoted();
  Cell read_cell();

  const char* begin_;
  const char* at_;
  const char* end_;
  char separator_;
  std::array<bool, 256> ends_cell_{};
  std::vector<Cell> cells_;
};

/// How many cells at the end of a record hold nothing, not even quotes.
u64 count_empty_at_end(const std::vector<Cell>& cells);

/// The bytes up to and including the first line end at or after `from`, or all of them.
u64 end_of_line(std::string_view text, u64 from);

/// The same for the end of a record. `text` starts with one.
u64 end_of_record(std::string_view text, u64 from, char separator);

u64 count_line_ends(std::string_view text);

}  // namespace lexrow::cli::rows
