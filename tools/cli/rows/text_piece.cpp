#include "cli/rows/text_piece.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "cli/rows/numbers.hpp"

namespace lexrow::cli::rows {
namespace {

constexpr u64 longest_index = std::numeric_limits<u64>::digits10 + 1;
constexpr std::string_view unclosed_quote = "has a quote that is never closed";

bool has_unclosed_quote(std::string_view spelling) {
  return spelling.starts_with('"') && std::ranges::count(spelling, '"') % 2 == 1;
}

std::string problem_with(const Cell& cell, u64 column, const TableLayout& layout) {
  if (has_unclosed_quote(cell.spelling)) return std::string(unclosed_quote);
  if (parse_value(cell.content, layout.decimal_mark == '.' ? ',' : '.')) {
    return std::string("is not a number where the decimal mark is '") + layout.decimal_mark +
           "'; --decimal sets the mark";
  }
  return column == 1 ? "is not a number; if the column holds labels, use --labels"
                     : "is not a number";
}

/// A number such as 1.234 whose place in its row depends on what its mark means, or null.
const Cell* find_ambiguous(std::span<const Cell> cells, char guessed_mark) {
  const auto doubtful =
      std::ranges::find_if(cells, [](const Cell& cell) { return is_doubtful(cell.content); });
  if (doubtful == cells.end()) return nullptr;
  bool matters = false;
  for (const Cell& cell : cells) {
    if (std::isnan(parse_value(cell.content, guessed_mark).value_or(NAN))) continue;
    const bool has_mark = cell.content.find(guessed_mark) != std::string_view::npos;
    if (has_mark && !is_doubtful(cell.content))
      return nullptr;  // It shows that the guess is right.
    matters |= !has_mark;
  }
  return matters ? &*doubtful : nullptr;
}

/// A value loses its quotes unless it needs them to stay one cell.
std::string_view spelling_to_write(const Cell& cell, char separator) {
  if (cell.content.size() == cell.spelling.size()) return cell.content;
  const bool needs_quotes = cell.content.empty()
                                ? separator == blanks
                                : cell.content.find(separator) != std::string_view::npos;
  return needs_quotes ? cell.spelling : cell.content;
}

}  // namespace

void TextPiece::parse(std::string_view text, const TableLayout& layout) {
  values_.clear();
  spellings_.clear();
  row_ends_.clear();
  labels_.clear();
  for (RecordReader reader(text, layout.separator); reader.next();) {
    if (!reader.is_empty() && !add_row(reader.cells(), layout)) return;
  }
}

bool TextPiece::add_row(const std::vector<Cell>& cells, const TableLayout& layout) {
  if (layout.labels) {
    labels_.push_back(cells.front().spelling);
    if (has_unclosed_quote(labels_.back())) {
      bad_cell_ = {labels_.back(), 1, std::string(unclosed_quote)};
      return false;
    }
  }
  const u64 end = cells.size() - std::min(layout.trailing_separators, count_empty_at_end(cells));
  for (u64 i = layout.labels ? 1 : 0; i < end; ++i) {
    const std::optional<double> value = parse_value(cells[i].content, layout.decimal_mark);
    if (!value) {
      bad_cell_ = {cells[i].spelling, i + 1, problem_with(cells[i], i + 1, layout)};
      return false;
    }
    values_.push_back(*value);
    spellings_.push_back(spelling_to_write(cells[i], layout.separator));
  }
  const std::span numbers = std::span(cells).subspan(layout.labels ? 1 : 0);
  if (const Cell* cell =
          layout.mark_is_a_guess ? find_ambiguous(numbers, layout.decimal_mark) : nullptr) {
    bad_cell_ = {cell->spelling, u64(cell - cells.data()) + 1, doubtful_mark};
    return false;
  }
  row_ends_.push_back(values_.size());
  return true;
}

// Rounding never reverses two numbers, so only those that became one double can be out of order.
void TextPiece::order_ties_exactly(u64 start, std::span<u64> order, char decimal_mark,
                                   bool descending) const {
  const auto tied = [&](u64 a, u64 b) { return values_[start + a] == values_[start + b]; };
  const auto before = [&](u64 a, u64 b) {
    const auto sign = compare_exactly(spellings_[start + a], spellings_[start + b], decimal_mark);
    return sign == 0 ? a < b : (sign > 0) == descending;
  };
  for (auto run = order.begin();
       (run = std::adjacent_find(run, order.end(), tied)) != order.end();) {
    const auto end = std::find_if_not(run, order.end(), [&](u64 i) { return tied(*run, i); });
    if (!std::is_sorted(run, end, before)) std::sort(run, end, before);
    run = end;
  }
}

void TextPiece::write(u64* order, const TableLayout& layout, const Options& options,
                      TextBuffer& text) const {
  for (u64 row = 0, start = 0; row < row_ends_.size(); start = row_ends_[row++]) {
    const std::span<u64> columns(order + start, row_ends_[row] - start);
    order_ties_exactly(start, columns, layout.decimal_mark, options.descending);
    if (layout.labels) text.append(labels_[row]);
    for (u64 i = 0; i < std::min<u64>(columns.size(), options.top); ++i) {
      if (i > 0 || layout.labels) text.append(layout.separator);
      if (options.order) {
        char* const room = text.room(longest_index);
        text.commit(std::to_chars(room, room + longest_index, columns[i]).ptr);
      } else {
        text.append(spellings_[start + columns[i]]);
      }
    }
    text.append('\n');
  }
}

}  // namespace lexrow::cli::rows
