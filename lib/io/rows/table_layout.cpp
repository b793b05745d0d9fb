#include "io/rows/table_layout.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "csv/number.hpp"
#include "io/rows/table_line.hpp"

namespace lexrow::io::rows {
namespace {

using Kind = TableLine::Kind;
using Lines = std::span<const TableLine>;

/// Of two that fit equally well, the earlier wins: in "1;2,5" the comma is a decimal mark.
constexpr char separators[] = {'\t', ';', '|', ',', blanks};
constexpr u64 lines_that_judge = 1000;

TableReader read_sample(std::string_view sample, char separator, bool comments) {
  using enum TableReader::Comments;
  return {sample, separator, comments ? not_labels : none};
}

/// Higher is better: the rows of values that it splits off, twice those with no label. The numbers
/// that it finds decide for a table that has an error in every row.
std::pair<u64, u64> fit_of(char separator, std::string_view sample, bool comments) {
  u64 plain = 0;
  u64 labelled = 0;
  u64 unsplit = 0;
  u64 numbers = 0;
  TableReader reader = read_sample(sample, separator, comments);
  for (u64 seen = 0; seen < lines_that_judge && reader.next();) {
    if (reader.cells().empty() || reader.has_only_separators()) continue;
    ++seen;
    const TableLine line(reader, separator);
    if (line.later_texts > 0) {
      numbers += line.numbers;
      // What looked like a row in front of the column names was a title, such as "Report 2024".
      if (separator == blanks && !line.is_row()) labelled = 0;
    } else if (line.is_row()) {
      ++(line.cells == 1 ? unsplit : line.first_kind == Kind::text ? labelled : plain);
    }
  }
  // Nor does such a title give a second column to a table of one.
  if (plain == 0 && labelled <= unsplit) return {0, numbers};
  return {std::max(2 * plain, labelled), 0};
}

char find_separator(std::string_view sample, bool comments) {
  char best = ',';
  std::pair<u64, u64> best_fit{0, 0};
  for (const char separator : separators) {
    if (sample.find(separator) == std::string_view::npos) continue;
    const auto fit = fit_of(separator, sample, comments);
    if (fit <= best_fit) continue;
    best = separator;
    best_fit = fit;
  }
  return best;
}

/// Whether the first column reads 0, 1, 2 and so on, as pandas numbers rows, or from 1, as R does.
bool counts_rows(Lines rows) {
  if (rows.size() < 2) return false;
  u64 number = content_of(rows.front().first_cell) == "1" ? 1 : 0;
  return std::ranges::all_of(rows, [&](const TableLine& row) {
    return row.cells > 1 && content_of(row.first_cell) == std::to_string(number++);
  });
}

/// A majority decides, so that a mistyped number is an error, and a label such as NA is a label.
bool starts_with_text(Lines rows) {
  return std::ranges::count(rows, Kind::text, &TableLine::first_kind) >
         std::ranges::count(rows, Kind::number, &TableLine::first_kind);
}

/// Whether the first of the rows is rather the numeric column names that pandas writes.
bool starts_with_numeric_names(Lines rows) {
  const TableLine& first = rows.front();
  const Lines rest = rows.subspan(1);
  if (rest.empty() || first.later_empty > first.empty_at_end) return false;
  if (first.first_kind == Kind::empty) {
    return first.counts_columns || counts_rows(rest) || starts_with_text(rest);
  }
  return first.counts_columns && std::ranges::all_of(rest, [](const TableLine& row) {
           return row.later_integers == 0 && row.numbers + row.missing > 0;
         });
}

bool has_labels(const TableLine& names, Lines rows) {
  const auto quotes_its_number = [](const TableLine& row) {
    return row.cells > 1 && row.later_quoted == 0 && row.first_cell.starts_with('"') &&
           TableLine::is_integer(row.first_cell);
  };
  const u64 named = names.cells - names.empty_at_end;
  // pandas and R's write.csv leave the first name empty, and R's write.table leaves it out.
  const bool first_is_nameless = names.first_kind == Kind::empty && named > 1 &&
                                 names.later_empty == names.empty_at_end &&
                                 (named == names.cells || named > 2);
  const bool name_is_missing =
      names.cells > 1 && counts_rows(rows) && names.cells + 1 == rows.front().cells;
  return starts_with_text(rows) || first_is_nameless || name_is_missing ||
         (names.counts_columns && names.first_kind == Kind::text) ||
         (!rows.empty() && std::ranges::all_of(rows, quotes_its_number));
}

/// How many of the last columns are empty all the way down from where their names would be. One
/// line alone cannot tell them from missing values.
u64 count_empty_columns(const TableLine& names, Lines rows) {
  if (rows.empty() || (rows.size() == 1 && names.empty_at_end == 0)) return 0;
  const u64 named = names.cells - names.empty_at_end;
  u64 count = ~u64{0};
  for (const TableLine& row : rows) {
    count = std::min({count, row.empty_at_end, row.cells - std::min(row.cells, named)});
  }
  return count;
}

/// Sorts the sample's lines into the header and the first rows.
class Survey {
 public:
  Survey(std::string_view sample, const TableFormat& format, TableLayout& layout)
      : sample_(sample), layout_(layout) {
    TableReader reader = read_sample(sample, layout.separator, layout.comments);
    while (rows.size() < lines_that_judge && reader.next()) {
      if (reader.cells().empty()) {
        layout.header_comments += rows.empty();
      } else if (!reader.has_only_separators()) {
        add(TableLine(reader, layout.separator), format);
      }
    }
    layout.has_rows = !rows.empty();
    if (layout.has_rows && format.find_header && format.header == 0 && names.later_texts == 0 &&
        starts_with_numeric_names(rows)) {
      add_to_header(rows.front());
      rows.erase(rows.begin());
    }
  }

  TableLine names;  ///< The header's last line.
  std::vector<TableLine> rows;

 private:
  void add(const TableLine& line, const TableFormat& format) {
    if (!format.find_header) return rows.push_back(line);
    if (line.is_row() || has_numbers_) {
      has_numbers_ = true;
      return rows.push_back(line);
    }
    // "north,," is a row whose values are all missing, where labels are known to come.
    const bool labels_come =
        format.labels.value_or(names.cells > 1 && names.first_kind == Kind::empty);
    if (labels_come && line.cells > 1 && line.later_texts == 0) return rows.push_back(line);
    layout_.header_lines += rows.size();  // In front of the names, such lines were titles.
    rows.clear();
    add_to_header(line);
  }

  void add_to_header(const TableLine& line) {
    names = line;
    ++layout_.header_lines;
    layout_.header_bytes = line.record.data() + line.record.size() - sample_.data();
  }

  std::string_view sample_;
  TableLayout& layout_;
  bool has_numbers_ = false;
};

char find_decimal_mark(std::string_view rows, const TableLayout& layout) {
  DecimalMarkFinder finder(layout.separator);
  for (TableReader reader = layout.reader(rows); reader.next();) {
    if (!reader.cells().empty() && !finder.add(reader.cells().subspan(layout.labels ? 1 : 0)))
      break;
  }
  return finder.mark();
}

}  // namespace

bool DecimalMarkFinder::add(std::span<const std::string_view> cells) {
  const auto is_mark = [](char byte) { return byte == '.' || byte == ','; };
  for (const std::string_view cell : cells) {
    if (std::ranges::none_of(cell, is_mark)) continue;
    if (const char shown = csv::shown_decimal_mark(content_of(cell))) {
      mark_ = shown;
      return false;
    }
    const char doubtful = csv::doubtful_mark(content_of(cell));
    if (doubtful != 0 && doubtful == csv::usual_decimal_mark(separator_)) mark_ = doubtful;
  }
  return true;
}

TableLayout find_layout(std::string_view sample, const TableFormat& format) {
  TableLayout layout{
      .separator = format.separator ? *format.separator : find_separator(sample, format.comments),
      .comments = format.comments,
      .keep_empty = format.keep_empty};
  const Survey survey(sample, format, layout);
  const Lines rows = survey.rows;
  layout.labels = format.labels ? *format.labels : has_labels(survey.names, rows);
  if (!format.keep_empty) layout.empty_columns = count_empty_columns(survey.names, rows);
  layout.decimal_mark = format.decimal_mark
                            ? *format.decimal_mark
                            : find_decimal_mark(sample.substr(layout.header_bytes), layout);

  const bool may_have_names = format.find_header && format.header + layout.header_lines == 0;
  if (may_have_names && rows.size() > 1 && rows.front().counts_columns) {
    layout.doubt = "sorted the first line as a row; if it numbers the columns, use --header 1";
  } else if (!format.labels && !layout.labels && rows.size() > 2 && counts_rows(rows)) {
    layout.doubt = "sorted the first column with the others; if it numbers the rows, use --labels";
  }
  return layout;
}

}  // namespace lexrow::io::rows
