#include "io/rows/table_reader.hpp"

#include <algorithm>

#include "csv/number.hpp"
#include "csv/split.hpp"

namespace lexrow::io::rows {
namespace {

constexpr u64 nowhere = std::string_view::npos;

/// #N/A is a missing value, and a spreadsheet's other errors, such as #DIV/0!, must be reported.
bool starts_comment(std::string_view text) {
  const bool is_error = (text.ends_with('!') || text.ends_with('?')) &&
                        text.find_first_not_of("#ABCDEFGHIJKLMNOPQRSTUVWXYZ/0!?") == nowhere;
  return text.starts_with('#') && !is_error && !is_value(text);
}

}  // namespace

bool is_value(std::string_view cell) {
  return csv::number_key(content_of(cell), '.') != csv::not_a_number ||
         csv::number_key(content_of(cell), ',') != csv::not_a_number;
}

u64 count_empty_at_end(std::span<const std::string_view> cells) {
  return std::find_if_not(cells.rbegin(), cells.rend(), [](auto cell) { return cell.empty(); }) -
         cells.rbegin();
}

TableReader::TableReader(std::string_view text, char separator, Comments comments)
    : reader_(text, {.separator = separator, .padded = true}),
      comments_(text.find('#') == nowhere ? Comments::none : comments) {
  if (separator == blanks && comments_ == Comments::not_labels)
    comments_ = Comments::not_close_labels;
}

bool TableReader::next() {
  do {
    if (!reader_.next()) return false;
    cells_ = reader_.fields();
  } while (cells_.size() == 1 && cells_.front().empty());
  // A quote in a comment could make its record take in the lines behind it, which must not be lost.
  const u64 mark = comments_ == Comments::none ? nowhere : record().find('#');
  if (mark == nowhere || csv::end_of_line(record(), mark) < record().size()) return true;
  if (is_comment_line()) {
    cells_ = {};
  } else {
    cut_comment();
  }
  return true;
}

bool TableReader::has_only_separators() const {
  return !cells_.empty() &&
         std::ranges::all_of(cells_, [](auto cell) { return content_of(cell).empty(); });
}

bool TableReader::is_comment_line() const {
  const std::string_view first = cells_.front();
  if (!starts_comment(first)) return false;
  const std::span values = cells_.subspan(1);
  if (comments_ == Comments::all || values.empty() || !std::ranges::all_of(values, is_value))
    return true;
  if (first.size() > 1 && first[1] != ' ') return false;
  // A spreadsheet pads a comment with separators.
  return comments_ != Comments::not_labels || count_empty_at_end(values) == values.size();
}

/// A comment behind the values starts at a '#' with a blank on one side. In a label it is text.
void TableReader::cut_comment() {
  for (u64 i = cells_.size() > 1 ? 1 : 0; i < cells_.size(); ++i) {
    const u64 mark = cells_[i].find('#');
    if (mark == nowhere || !starts_comment(cells_[i].substr(mark))) continue;
    const u64 at = &cells_[i][mark] - record().data();
    const bool stands_apart = record()[at - 1] == ' ' || record().substr(at).starts_with("# ");
    const std::string_view value = csv::trim_blanks(cells_[i].substr(0, mark));
    if (!stands_apart || !is_value(value)) return;
    cut_cells_.assign(cells_.begin(), cells_.begin() + i);
    if (!value.empty()) cut_cells_.push_back(value);
    cells_ = cut_cells_;
    return;
  }
}

}  // namespace lexrow::io::rows
