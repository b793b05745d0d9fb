#include "io/rows/text_block.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <utility>

#include "csv/number.hpp"
#include "jobs/column.hpp"

namespace lexrow::io::rows {
namespace {

constexpr u64 nowhere = std::string_view::npos;
constexpr u64 longest_index = std::numeric_limits<u64>::digits10 + 1;

std::string problem_with(std::string_view cell, u64 column, char decimal_mark) {
  if (is_value(cell)) {
    return std::string("is not a number where the decimal mark is '") + decimal_mark +
           "'; `decimal_mark` sets the mark";
  }
  return column == 1 ? "is not a number; if the column holds labels, use `labels = true`"
                     : "is not a number";
}

/// A value loses its quotes unless it needs them to stay one cell.
std::string_view spelling_to_write(std::string_view cell, char separator) {
  const std::string_view content = content_of(cell);
  if (content.size() == cell.size()) return cell;
  const bool needs_quotes =
      content.empty() ? separator == blanks : content.find(separator) != nowhere;
  return needs_quotes ? cell : content;
}

}  // namespace

void TextBlock::parse(std::string_view text, const TableLayout& layout, bool descending) {
  rows_.clear();
  keys_.clear();
  spellings_.clear();
  skipped_ = skipped_at_end_ = 0;
  for (TableReader reader = layout.reader(text); !bad_cell_ && reader.next();) {
    if (reader.cells().empty()) continue;
    if (reader.unclosed()) {
      bad_cell_ = {reader.cells().back(), reader.cells().size(),
                   "has a quote that is never closed"};
    } else if (!layout.keep_empty && reader.has_only_separators()) {
      ++skipped_at_end_;
    } else {
      skipped_ += std::exchange(skipped_at_end_, 0);
      add_row(reader, layout, descending);
    }
  }
}

void TextBlock::add_row(const TableReader& reader, const TableLayout& layout, bool descending) {
  const std::span cells = reader.cells();
  const char mark =
      layout.decimal_mark != 0 ? layout.decimal_mark : decimal_mark_of(reader, layout);
  if (bad_cell_) return;
  const u64 end = cells.size() - std::min(layout.empty_columns, count_empty_at_end(cells));
  for (u64 i = layout.labels ? 1 : 0; i < end; ++i) {
    const u64 key = csv::number_key(content_of(cells[i]), mark);
    if (key == csv::not_a_number) {
      bad_cell_ = {cells[i], i + 1, problem_with(cells[i], i + 1, mark)};
      return;
    }
    keys_.push_back(descending && key != csv::missing_key ? -key : key);
    spellings_.push_back(spelling_to_write(cells[i], layout.separator));
  }
  rows_.push_back({keys_.size(), cells.front(), mark});
}

// Numbers that all look like 1.234 come in the same order, whatever their mark means.
char TextBlock::decimal_mark_of(const TableReader& reader, const TableLayout& layout) {
  const char comma_sign = layout.separator == ',' ? '"' : ',';
  if (reader.record().find('.') == nowhere && reader.record().find(comma_sign) == nowhere)
    return '.';
  const std::span cells = reader.cells().subspan(layout.labels ? 1 : 0);
  csv::DecimalMarkFinder finder;
  add_cells(cells, finder);
  if (const char mark = likely_mark(finder, layout.separator)) return mark;

  const auto doubt_of = [](std::string_view cell) { return csv::doubtful_mark(content_of(cell)); };
  const auto doubtful = std::ranges::find_if(cells, doubt_of);
  if (doubtful == cells.end()) return '.';
  const char mark = doubt_of(*doubtful);
  for (const std::string_view cell : cells) {
    if (doubt_of(cell) == mark || csv::number_key(content_of(cell), mark) == csv::missing_key)
      continue;
    bad_cell_ = {
        *doubtful, static_cast<u64>(&*doubtful - reader.cells().data()) + 1,
        "has a mark that may group thousands; name the decimal mark with `decimal_mark = .` or "
        "`decimal_mark = ,`"};
  }
  return mark;
}

void TextBlock::order_by_tails(u64 start, std::span<u64> columns, char decimal_mark,
                               bool descending) {
  const auto differ = [&](u64 a, u64 b) { return spellings_[start + a] != spellings_[start + b]; };
  if (std::ranges::adjacent_find(columns, differ) == columns.end()) return;
  tied_.clear();
  tails_.clear();
  for (const u64 column : columns) {
    const u64 begin = tails_.size();
    csv::append_tail(content_of(spellings_[start + column]), decimal_mark, tails_);
    const auto* const bytes = reinterpret_cast<const u8*>(tails_.data());
    const u64 chunk = jobs::chunk_at({bytes, tails_.size()}, begin, bytes + tails_.size());
    tied_.push_back({descending ? ~chunk : chunk, column, begin, tails_.size()});
  }
  const auto tail = [&](const Tied& value) {
    return std::string_view(tails_).substr(value.begin, value.end - value.begin);
  };
  std::ranges::sort(tied_, [&](const Tied& a, const Tied& b) {
    if (a.chunk != b.chunk) return a.chunk < b.chunk;
    const int sign = tail(a).compare(tail(b));
    return sign == 0 ? a.column < b.column : (sign > 0) == descending;
  });
  std::ranges::transform(tied_, columns.begin(), &Tied::column);
}

void TextBlock::write(u64* order, const TableLayout& layout, const RowFileOptions& options,
                      base::TextBuffer& text) {
  for (u64 start = 0; const Row& row : rows_) {
    const std::span<u64> columns(order + start, row.end - start);
    const u64 kept = std::min(columns.size(), options.top);
    for (u64 first = 0, last = 0; first < kept; first = last) {
      const u64 key = keys_[start + columns[first]];
      for (++last; last < columns.size() && keys_[start + columns[last]] == key;) ++last;
      if (last - first == 1 || !csv::has_tail(key)) continue;
      order_by_tails(start, columns.subspan(first, last - first), row.decimal_mark,
                     options.descending);
    }

    if (layout.labels) text.append(row.label);
    for (u64 i = 0; i < kept; ++i) {
      if (i > 0 || layout.labels) text.append(layout.separator);
      if (options.order) {
        char* const room = text.room(longest_index);
        text.commit(std::to_chars(room, room + longest_index, columns[i]).ptr);
      } else {
        text.append(spellings_[start + columns[i]]);
      }
    }
    text.append('\n');
    start = row.end;
  }
}

}  // namespace lexrow::io::rows
