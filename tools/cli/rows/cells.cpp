#include "cli/rows/cells.hpp"

#include <algorithm>

namespace lexrow::cli::rows {
namespace {

bool is_blank(char byte) { return byte == ' ' || byte == '\t'; }
bool is_line_end(char byte) { return byte == '\n' || byte == '\r'; }

std::string_view trimmed(const char* begin, const char* end) {
  while (begin < end && is_blank(*begin)) ++begin;
  while (begin < end && is_blank(end[-1])) --end;
  return {begin, end};
}

}  // namespace

RecordReader::RecordReader(std::string_view text, char separator)
    : begin_(text.data()), at_(begin_), end_(begin_ + text.size()), separator_(separator) {
  ends_cell_['\n'] = ends_cell_['\r'] = true;
  ends_cell_['\t'] = separator == blanks;
  ends_cell_[static_cast<u8>(separator)] = true;
}

bool RecordReader::next() {
  if (at_ == end_) return false;
  cells_.clear();
  while (true) {
    cells_.push_back(read_cell());
    if (separator_ == blanks) skip_padding();
    if (at_ == end_ || is_line_end(*at_)) break;
    if (separator_ != blanks) ++at_;
  }
  at_ += end_of_line({at_, end_}, 0);
  return true;
}

bool RecordReader::is_empty() const {
  return std::ranges::all_of(cells_, [](const Cell& cell) { return cell.content.empty(); });
}

bool RecordReader::is_padding(char byte) const {
  return byte == ' ' || (byte == '\t' && separator_ != '\t');
}

void RecordReader::skip_padding() {
  while (at_ < end_ && is_padding(*at_)) ++at_;
}

// A doubled quote closes the cell and opens it again.
void RecordReader::skip_quoted() {
  while (at_ < end_ && *at_ == '"') {
    at_ = std::find(at_ + 1, end_, '"');
    if (at_ < end_) ++at_;
  }
}

Cell RecordReader::read_cell() {
  skip_padding();
  const char* const start = at_;
  skip_quoted();
  at_ = std::find_if(at_, end_, [&](u8 byte) { return ends_cell_[byte]; });
  const std::string_view spelling = trimmed(start, at_);
  const bool quoted = spelling.size() > 1 && spelling.front() == '"' && spelling.back() == '"';
  return {spelling, quoted ? trimmed(&spelling[1], &spelling.back()) : spelling};
}

u64 count_empty_at_end(const std::vector<Cell>& cells) {
  const auto is_filled = [](const Cell& cell) { return !cell.spelling.empty(); };
  return std::find_if(cells.rbegin(), cells.rend(), is_filled) - cells.rbegin();
}

u64 end_of_line(std::string_view text, u64 from) {
  const u64 at = std::find_if(text.begin() + std::min(from, text.size()), text.end(), is_line_end) -
                 text.begin();
  return std::min(at + (text.substr(at).starts_with("\r\n") ? 2 : 1), text.size());
}

u64 end_of_record(std::string_view text, u64 from, char separator) {
  const u64 end = end_of_line(text, from);
  if (text.substr(0, end).find('"') == std::string_view::npos) return end;
  RecordReader reader(text, separator);
  while (reader.position() < end) reader.next();
  return reader.position();
}

u64 count_line_ends(std::string_view text) {
  u64 count = !text.empty() && is_line_end(text.back()) ? 1 : 0;
  for (u64 i = 1; i < text.size(); ++i) {
    const char next = text[i];
    count += text[i - 1] == '\n' || (text[i - 1] == '\r' && next != '\n');
  }
  return count;
}

}  // namespace lexrow::cli::rows
