#include "cli/rows/table_layout.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "cli/rows/cells.hpp"
#include "cli/rows/numbers.hpp"

namespace lexrow::cli::rows {
namespace {

/// Of two that fit equally well, the earlier wins: in "1;2,5" the comma is a decimal mark.
constexpr char separators[] = {'\t', ';', '|', ',', blanks};
constexpr u64 records_that_judge = 1000;

enum class Kind { empty, missing, number, text };

Kind kind_of(const Cell& cell, char separator) {
  if (cell.content.empty()) return Kind::empty;
  // "100 200,5 300" is a row of three numbers with a decimal comma, not of two with grouped digits.
  if (separator == ',' && cell.spelling.find(' ') != std::string_view::npos &&
      !cell.spelling.starts_with('"')) {
    return Kind::text;
  }
  auto value = parse_value(cell.content, '.');
  if (!value) value = parse_value(cell.content, ',');
  if (!value) return Kind::text;
  return std::isnan(*value) ? Kind::missing : Kind::number;
}

/// What a record holds.
struct Census {
  u64 numbers = 0;
  u64 missing = 0;
  bool text_in_front = false;
  bool text_elsewhere = false;
  bool comment = false;  ///< It starts with "# ", as the header of numpy.savetxt does.

  Census(const std::vector<Cell>& cells, char separator) {
    for (const Cell& cell : cells) {
      const Kind kind = kind_of(cell, separator);
      numbers += kind == Kind::number;
      missing += kind == Kind::missing;
      (&cell == cells.data() ? text_in_front : text_elsewhere) |= kind == Kind::text;
    }
    const std::string_view first = cells.front().spelling;
    comment = first.starts_with("# ") || (first == "#" && text_elsewhere);
  }

  [[nodiscard]] bool is_row() const {
    return !comment && (numbers > 0 || (missing > 0 && !text_elsewhere));
  }
};

/// Higher is better. Rows free of stray text count first, and more so without a label. The numbers
/// found decide for a table that has an error in every row.
std::pair<u64, u64> fit_of(char separator, std::string_view sample) {
  u64 plain_rows = 0;
  u64 labelled_rows = 0;
  u64 numbers = 0;
  bool splits_a_plain_row = false;
  RecordReader reader(sample, separator);
  for (u64 seen = 0; seen < records_that_judge && reader.next(); seen += !reader.is_empty()) {
    const Census census(reader.cells(), separator);
    if (!census.is_row()) {
      // What looked like a row in front of the column names was a title, such as "Report 2024".
      if (separator == blanks && census.text_elsewhere && plain_rows == 0) labelled_rows = 0;
      continue;
    }
    if (census.text_elsewhere) {
      numbers += census.numbers;
    } else if (census.text_in_front) {
      ++labelled_rows;
    } else {
      ++plain_rows;
      splits_a_plain_row |= reader.cells().size() > 1;
    }
  }
  // A title such as "Report 2024" does not make a table of one column into one of blanks.
  if (splits_a_plain_row || labelled_rows > plain_rows) return {2 * plain_rows + labelled_rows, 0};
  return {0, numbers};
}

char detect_separator(std::string_view sample) {
  char best = ',';
  std::pair<u64, u64> best_fit{0, 0};
  for (const char separator : separators) {
    if (sample.find(separator) == std::string_view::npos) continue;
    const auto fit = fit_of(separator, sample);
    if (fit <= best_fit) continue;
    best = separator;
    best_fit = fit;
  }
  return best;
}

void find_first_row(std::string_view sample, TableLayout& layout) {
  for (RecordReader reader(sample, layout.separator); reader.next();) {
    layout.has_rows = Census(reader.cells(), layout.separator).is_row();
    if (layout.has_rows) return;
    layout.heading_bytes = reader.position();
    layout.headings += !reader.is_empty();
  }
}

/// Whether the first column alone has no name, as when pandas and R write their rows' names.
bool has_nameless_first_column(std::string_view headings, char separator) {
  bool nameless = false;
  for (RecordReader reader(headings, separator); reader.next();) {
    if (reader.is_empty()) continue;
    const auto is_named = [](const Cell& cell) { return !cell.content.empty(); };
    nameless = !is_named(reader.cells().front()) &&
               std::all_of(reader.cells().begin() + 1, reader.cells().end(), is_named);
  }
  return nameless;
}

/// A majority decides, so that a mistyped number is an error, and a label such as NA is a label.
bool has_labels(std::string_view rows, char separator) {
  u64 texts = 0;
  u64 numbers = 0;
  RecordReader reader(rows, separator);
  while (texts + numbers < records_that_judge && reader.next()) {
    const Kind kind = kind_of(reader.cells().front(), separator);
    texts += kind == Kind::text;
    numbers += kind == Kind::number;
  }
  return texts > numbers;
}

/// The first number that only one mark can read decides. Others, such as 1.234, are decimals where
/// the separator implies their mark. A tab implies none, as spreadsheets use it in every country.
/// If all numbers look like 1.234, they come in the same order whatever the mark means.
void detect_decimal_mark(std::string_view rows, TableLayout& layout) {
  const char usual_mark = layout.separator == ';' ? ',' : '.';
  std::string_view doubtful;
  bool has_points = false;
  bool has_commas = false;
  bool has_whole_numbers = false;
  for (RecordReader reader(rows, layout.separator); reader.next();) {
    for (const Cell& cell : std::span(reader.cells()).subspan(layout.labels ? 1 : 0)) {
      if (kind_of(cell, layout.separator) != Kind::number) continue;
      const u64 mark = cell.content.find_first_of(".,");
      has_whole_numbers |= mark == std::string_view::npos;
      if (mark == std::string_view::npos) continue;
      if (!is_doubtful(cell.content)) {
        layout.decimal_mark = parse_value(cell.content, '.') ? '.' : ',';
        return;
      }
      (cell.content[mark] == '.' ? has_points : has_commas) = true;
      if (doubtful.empty()) doubtful = cell.content;
    }
  }
  layout.decimal_mark = usual_mark;
  if (layout.separator != '\t' && (usual_mark == '.' ? has_points : has_commas)) return;
  layout.mark_is_a_guess = layout.separator == '\t' || !doubtful.empty();
  if (has_points != has_commas) layout.decimal_mark = has_points ? '.' : ',';
  if (has_whole_numbers || (has_points && has_commas)) layout.ambiguous_number = doubtful;
}

/// How many of the last columns are empty all the way down from where their names would be. One
/// record alone cannot tell them from missing values.
u64 count_trailing_separators(std::string_view sample, const TableLayout& layout) {
  u64 names = 0;
  u64 witnesses = 0;
  u64 count = ~u64{0};
  RecordReader reader(sample, layout.separator);
  while (witnesses < records_that_judge && reader.next()) {
    if (reader.is_empty()) continue;
    const u64 cells = reader.cells().size();
    const u64 empty = count_empty_at_end(reader.cells());
    if (reader.position() <= layout.heading_bytes) {
      names = cells - empty;
      witnesses = empty > 0 ? 1 : 0;
    } else {
      count = std::min({count, empty, cells - std::min(cells, names)});
      ++witnesses;
    }
  }
  return witnesses > 1 ? count : 0;
}

}  // namespace

TableLayout detect_layout(std::string_view sample, const TextOptions& options) {
  TableLayout layout{.separator =
                         options.separator ? *options.separator : detect_separator(sample)};
  find_first_row(sample, layout);
  const std::string_view rows = sample.substr(layout.heading_bytes);
  layout.labels =
      options.labels || has_labels(rows, layout.separator) ||
      has_nameless_first_column(sample.substr(0, layout.heading_bytes), layout.separator);
  layout.trailing_separators = count_trailing_separators(sample, layout);
  if (options.decimal_mark) {
    layout.decimal_mark = *options.decimal_mark;
  } else {
    detect_decimal_mark(rows, layout);
  }
  return layout;
}

}  // namespace lexrow::cli::rows
