#include "io/rows/table_names.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <string>

#include "keys/bytes.hpp"

namespace lexrow::io::rows {
namespace {

constexpr std::string_view identifier_words[] = {"ID",  "IDX", "INDEX", "KEY",       "NR",
                                                 "NO.", "#",   "ROW",   "UNNAMED: 0"};

/// 0 for any other text.
int year_in(std::string_view cell) {
  int year = 0;
  const bool is_number =
      cell.size() == 4 && std::from_chars(cell.begin(), cell.end(), year).ptr == cell.end();
  return is_number && year >= 1800 && year <= 2100 ? year : 0;
}

}  // namespace

std::vector<std::string_view> cells_of(std::string_view record, char separator) {
  std::vector<std::string_view> cells;
  if (TableReader reader(record, separator, TableReader::Comments::none); reader.next()) {
    for (const std::string_view cell : reader.cells()) cells.push_back(content_of(cell));
  }
  return cells;
}

bool names_identifiers(std::string_view name) {
  std::string capitals(name);
  std::ranges::transform(capitals, capitals.begin(), keys::to_upper);
  if (std::ranges::count(identifier_words, capitals) > 0) return true;
  if (!capitals.ends_with("ID")) return false;
  // It is a word of its own in "user_id" and "userId", but not in "valid".
  const char before = name[name.size() - 3];
  return !keys::is_letter(before) || (keys::is_lower(before) && name[name.size() - 2] == 'I');
}

Years judge_years(std::span<const TableLine> rows, char separator) {
  if (rows.size() < 2) return Years::none;
  const TableLine& first = rows.front();
  const std::vector<std::string_view> cells = cells_of(first.record, separator);
  std::vector<int> years;
  const u64 end = cells.size() - std::min<u64>(first.empty_at_end, cells.size());
  for (u64 i = first.first_kind == TableLine::Kind::number ? 0 : 1; i < end; ++i) {
    years.push_back(year_in(cells[i]));
  }
  if (years.size() < 2 || std::ranges::count(years, 0) > 0) return Years::none;
  const int step = years[1] - years[0];
  bool is_even = std::abs(step) <= 10;
  for (u64 i = 1; i < years.size(); ++i) {
    if ((years[i] - years[i - 1]) * step <= 0) return Years::none;
    is_even = is_even && years[i] - years[i - 1] == step;
  }

  u64 years_below = 0;
  u64 numbers_below = 0;
  for (const TableLine& row : rows.subspan(1)) {
    years_below += std::ranges::count_if(cells_of(row.record, separator), year_in);
    numbers_below += row.numbers;
  }
  if (4 * years_below < numbers_below)
    return is_even || years.size() > 2 ? Years::names : Years::names_or_values;
  return is_even ? Years::names_or_values : Years::none;
}

}  // namespace lexrow::io::rows
