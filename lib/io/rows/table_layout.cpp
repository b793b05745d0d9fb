#include "io/rows/table_layout.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/failure.hpp"
#include "io/rows/table_line.hpp"
#include "io/rows/table_names.hpp"

namespace lexrow::io::rows {
namespace {

using Kind = TableLine::Kind;
using Lines = std::span<const TableLine>;

constexpr u64 lines_that_judge = 1000;

TableReader read_sample(std::string_view sample, char separator, bool comments) {
  using enum TableReader::Comments;
  return {sample, separator, comments ? not_close_labels : none};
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

/// Prose has blanks too, so they separate only where they make more rows of values.
char find_separator(std::string_view sample, bool comments) {
  const char found = csv::find_separator(sample, [&](char separator, csv::SeparatorFit& fit) {
    TableReader reader = read_sample(sample, separator, comments);
    while (reader.next() && fit.add(reader.cells())) continue;
  });
  const bool has_blanks = sample.find(blanks) != std::string_view::npos;
  const auto fit = fit_of(found, sample, comments);
  if (has_blanks && fit_of(blanks, sample, comments) > fit) return blanks;
  return fit > std::pair<u64, u64>{0, 0} ? found : ',';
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
      if (reader.cells().empty() || reader.has_only_separators()) continue;
      add(TableLine(reader, layout.separator), format);
    }
    if (!rows.empty() && format.find_header && format.header == 0 && names.later_texts == 0 &&
        (starts_with_numeric_names(rows) || starts_with_years())) {
      add_to_header(rows.front());
      rows.erase(rows.begin());
    }
  }

  /// Among labelled rows, "north,," is one whose values are all missing. Otherwise it is a title.
  void settle_bare_labels(bool has_labels) {
    if (bare_labels_.empty()) return;
    if (has_labels) {
      rows.insert(rows.begin(), bare_labels_.begin(), bare_labels_.end());
    } else {
      const TableLine last = bare_labels_.back();
      bare_labels_.pop_back();
      add_to_header(last);
    }
  }

  /// The lines that tell whether the first column holds labels.
  [[nodiscard]] Lines first_rows() const { return rows.empty() ? bare_labels_ : rows; }

  TableLine names;  ///< The header's last line.
  std::vector<TableLine> rows;

 private:
  void add(const TableLine& line, const TableFormat& format) {
    const bool is_below_names = format.header > 0 || names.later_texts > 0;
    if (!format.find_header || line.is_row() || !rows.empty()) {
      rows.push_back(line);
    } else if (line.later_texts == 0 && (line.cells > 1 || is_below_names)) {
      bare_labels_.push_back(line);
    } else {
      add_to_header(line);
    }
  }

  void add_to_header(const TableLine& line) {
    names = line;
    layout_.header_lines += bare_labels_.size() + 1;  // In front of the names, they were titles.
    bare_labels_.clear();
    layout_.header_bytes = line.record.data() + line.record.size() - sample_.data();
  }

  bool starts_with_years() {
    const Years years = judge_years(rows, layout_.separator);
    if (years == Years::names_or_values) {
      layout_.ambiguity =
          "its first line of numbers may be a header of years; leave it out with "
          "`header`, or sort it with `find_header = false`";
    }
    return years == Years::names;
  }

  std::string_view sample_;
  TableLayout& layout_;
  std::vector<TableLine> bare_labels_;  // The lines since the header that have no other cell.
};

/// Identifiers are labels in the first column. No other column can stay where it is.
void look_for_identifiers(const std::vector<std::string_view>& names, Lines rows,
                          TableLayout& layout) {
  if (rows.empty() || names.size() != rows.front().cells || names.size() < 2) return;
  const auto is_whole = [](const TableLine& row) { return TableLine::is_integer(row.first_cell); };
  if (names_identifiers(names.front()) && std::ranges::all_of(rows, is_whole)) layout.labels = true;
  const auto later = std::find_if(names.begin() + 1, names.end(), names_identifiers);
  if (later != names.end()) {
    layout.ambiguity =
        "its column " + quote(*later) +
        " seems to hold identifiers, but only the first "
        "can stay in its place; `labels = true` or `labels = false` sorts it with the values";
  }
}

u64 count_leading_comments(std::string_view sample, const TableLayout& layout) {
  u64 count = 0;
  TableReader above =
      read_sample(sample.substr(0, layout.header_bytes), layout.separator, layout.comments);
  while (above.next()) count += above.cells().empty();
  TableReader below = layout.reader(sample.substr(layout.header_bytes));
  while (below.next() && below.cells().empty()) ++count;
  return count;
}

char find_decimal_mark(std::string_view rows, const TableLayout& layout) {
  csv::DecimalMarkFinder finder;
  for (TableReader reader = layout.reader(rows); finder.shown() == 0 && reader.next();) {
    if (!reader.cells().empty()) add_cells(reader.cells().subspan(layout.labels ? 1 : 0), finder);
  }
  return likely_mark(finder, layout.separator);
}

}  // namespace

void add_cells(std::span<const std::string_view> cells, csv::DecimalMarkFinder& finder) {
  for (u64 i = 0; i < cells.size() && finder.shown() == 0; ++i) finder.add(content_of(cells[i]));
}

char likely_mark(const csv::DecimalMarkFinder& finder, char separator) {
  if (finder.shown() != 0) return finder.shown();
  const char usual = csv::usual_decimal_mark(separator);
  return finder.doubts(usual) ? usual : '\0';
}

TableLayout find_layout(std::string_view sample, const TableFormat& format,
                        std::string_view line_above) {
  TableLayout layout{
      .separator = format.separator ? *format.separator : find_separator(sample, format.comments),
      .comments = format.comments,
      .keep_empty = format.keep_empty};
  Survey survey(sample, format, layout);
  layout.labels = format.labels ? *format.labels : has_labels(survey.names, survey.first_rows());
  if (!format.labels) {
    const std::string_view names = layout.header_lines > 0 ? survey.names.record : line_above;
    look_for_identifiers(cells_of(names, layout.separator), survey.rows, layout);
  }
  survey.settle_bare_labels(layout.labels);
  const Lines rows = survey.rows;
  layout.has_rows = !rows.empty();
  layout.header_comments = count_leading_comments(sample, layout);
  if (!format.keep_empty) layout.empty_columns = count_empty_columns(survey.names, rows);
  layout.decimal_mark = format.decimal_mark
                            ? *format.decimal_mark
                            : find_decimal_mark(sample.substr(layout.header_bytes), layout);

  const bool may_have_names = format.find_header && format.header + layout.header_lines == 0;
  if (may_have_names && rows.size() > 1 && rows.front().counts_columns) {
    layout.ambiguity =
        "its first line may number the columns, as pandas does; leave it out with `header = 1`, "
        "or sort it with `find_header = false`";
  } else if (!format.labels && !layout.labels && rows.size() > 2 && counts_rows(rows)) {
    layout.ambiguity =
        "its first column may number the rows; keep it in front with `labels = true`, or sort it "
        "with `labels = false`";
  }
  return layout;
}

}  // namespace lexrow::io::rows
