// Text tables: cuts and line ends change nothing, exact comparison agrees with the doubles, and the
// output reads back as the sorted values.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <tuple>
#include <vector>

#include "cli/rows/numbers.hpp"
#include "cli/rows/text_piece.hpp"
#include "harness.hpp"

namespace lexrow::fuzz {
namespace {

using namespace cli::rows;

std::string sort_text(std::string_view text, const TableLayout& layout) {
  TextPiece piece;
  piece.parse(text, layout);
  require(!piece.bad_cell());
  std::vector<u64> order(piece.values().size());
  for (u64 start = 0; const u64 end : piece.row_ends()) {
    const std::span row(order.data() + start, end - start);
    std::iota(row.begin(), row.end(), 0);
    std::ranges::sort(row, {}, [&](u64 i) {
      const double value = piece.values()[start + i];
      return std::tuple(std::isnan(value), std::isnan(value) ? 0 : value, i);
    });
    start = end;
  }
  cli::TextBuffer sorted;
  piece.write(order.data(), layout, {}, sorted);
  return std::string(sorted.view());
}

/// Each row's numbers, without the missing values and the rows that have only those.
std::vector<std::vector<double>> numbers_of(std::string_view text, const TableLayout& layout) {
  TextPiece piece;
  piece.parse(text, layout);
  require(!piece.bad_cell());
  std::vector<std::vector<double>> rows;
  for (u64 start = 0; const u64 end : piece.row_ends()) {
    std::vector row(piece.values().begin() + start, piece.values().begin() + end);
    std::erase_if(row, [](double value) { return std::isnan(value); });
    if (!row.empty()) rows.push_back(row);
    start = end;
  }
  return rows;
}

void check_comparisons(std::string_view text, const TableLayout& layout) {
  const char mark = layout.decimal_mark;
  for (RecordReader reader(text, layout.separator); reader.next();) {
    for (u64 i = 1; i < reader.cells().size(); ++i) {
      const Cell& a = reader.cells()[i - 1];
      const Cell& b = reader.cells()[i];
      const double x = parse_value(a.content, mark).value_or(NAN);
      const double y = parse_value(b.content, mark).value_or(NAN);
      if (x < y || y < x) require(compare_exactly(a.spelling, b.spelling, mark) == (x <=> y));
    }
  }
}

void check_crlf(std::string_view input, const TableLayout& layout) {
  if (input.find_first_of("\"\r") != std::string_view::npos) return;
  std::string crlf;
  for (const char byte : input) crlf.append(byte == '\n' ? "\r" : "") += byte;
  const TableLayout same = detect_layout(crlf, {});
  require(sort_text(crlf.substr(same.heading_bytes), same) ==
          sort_text(input.substr(layout.heading_bytes), layout));
}

}  // namespace

void check(std::string_view input) {
  const TableLayout layout = detect_layout(input, {});
  const std::string_view text = input.substr(layout.heading_bytes);
  check_comparisons(text, layout);
  TextPiece piece;
  piece.parse(text, layout);
  if (piece.bad_cell()) return;

  const std::string sorted = sort_text(text, layout);
  auto expected = numbers_of(text, layout);
  for (std::vector<double>& row : expected) std::ranges::sort(row);
  require(numbers_of(sorted, layout) == expected);

  const u64 cut = end_of_record(text, text.size() / 2, layout.separator);
  require(sort_text(text.substr(0, cut), layout) + sort_text(text.substr(cut), layout) == sorted);
  check_crlf(input, layout);
}

}  // namespace lexrow::fuzz
