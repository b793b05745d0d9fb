#include "cli/rows/text_rows.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include <lexrow/rows.hpp>

#include "cli/common/failure.hpp"
#include "cli/rows/cells.hpp"
#include "cli/rows/numbers.hpp"
#include "cli/rows/table_layout.hpp"
#include "cli/rows/text_piece.hpp"
#include "cli/rows/text_window.hpp"

namespace lexrow::cli::rows {
namespace {

/// The layout comes from a sample of fixed size, so that -S cannot change the result.
constexpr u64 sample_bytes = 1 << 20;
constexpr u64 longest_headings = 64 << 20;

constexpr u64 piece_bytes = 128 << 10;
constexpr u64 pieces_per_thread = 8;
/// The memory that a byte of text can come to need, as a cell of one digit does.
constexpr u64 memory_per_byte = 32;

void require_text(std::string_view sample, const std::string& name) {
  if (sample.find('\0') == std::string_view::npos) return;
  fail_malformed(name, "this is neither a .npy file nor text; UTF-16 needs a byte order mark");
}

/// Spreadsheets take a first line such as "sep=;" to name the separator.
void obey_separator_line(std::string_view text, TextOptions& options) {
  std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  if (line.size() > 1 && line.front() == '"' && line.back() == '"') {
    line = line.substr(1, line.size() - 2);
  }
  if (line.size() != 5 || !(line.starts_with("sep=") || line.starts_with("SEP="))) return;
  if (!can_separate(line.back())) return;
  if (!options.separator) options.separator = line.back();
  options.header_lines = std::max<u64>(options.header_lines, 1);
}

void skip_lines(TextWindow& window, u64 count) {
  while (count > 0) {
    const u64 end = end_of_line(window.text(), 0);
    if (end == window.text().size() && !window.reaches_end()) {
      window.fill(std::max(2 * end, sample_bytes));
      continue;
    }
    if (end == 0) return;
    window.drop(end);
    --count;
  }
}

/// Whole lines unless they are huge, since a number that is cut short may seem to have another
/// decimal mark.
std::string_view sample_of(std::string_view text, u64 bytes) {
  if (text.size() <= bytes) return text;
  const u64 end = text.find_last_of("\r\n", bytes - 1);
  return text.substr(0, end == std::string_view::npos || end < bytes / 2 ? bytes : end + 1);
}

/// Leaves the window at the first row.
TableLayout read_headings(TextWindow& window, const TextOptions& options, const std::string& name) {
  TableLayout layout;
  for (u64 bytes = sample_bytes; !layout.has_rows && bytes <= longest_headings; bytes *= 4) {
    window.fill(bytes + 1);
    layout = detect_layout(sample_of(window.text(), bytes), options);
    if (window.reaches_end() && window.text().size() <= bytes) break;
  }
  // Column names alone are an empty table. More text than that is a file of something else.
  const std::string_view headings = window.text().substr(0, layout.heading_bytes);
  if (!layout.has_rows && (layout.headings > 1 || !window.reaches_end() ||
                           std::ranges::count(headings, '"') % 2 == 1)) {
    fail_malformed(name, "found no row of numbers in " + quote(headings.substr(0, 60)));
  }
  if (!layout.ambiguous_number.empty()) {
    fail_malformed(window.place_of(layout.ambiguous_number),
                   quote(layout.ambiguous_number) + ' ' + doubtful_mark);
  }
  if (layout.headings > 0) {
    note(name + ": left out " + std::to_string(layout.headings) +
         (layout.headings == 1 ? " leading line" : " leading lines") + " with no number");
  }
  if (layout.labels && !options.labels) note(name + ": kept the first column in front, as labels");
  if (layout.trailing_separators > 0) note(name + ": left out the empty columns at the end");
  window.drop(layout.heading_bytes);
  return layout;
}

/// Takes blocks of records from the window to the output.
class BlockSorter {
 public:
  BlockSorter(const Request& request, const TableLayout& layout, TextWindow& window)
      : request_(request), session_(request.session), layout_(layout), window_(window) {}

  void sort_all() {
    const u64 block_bytes = std::clamp(session_.settings.memory / memory_per_byte, 2 * piece_bytes,
                                       pieces_per_thread * piece_bytes * session_.pool.size());
    while (!window_.text().empty() || !window_.reaches_end()) {
      session_.log.phase("read");
      // Asking for twice what is left over makes room for a record of any length.
      window_.fill(std::max(block_bytes, left_over_ * 2));
      const std::vector<std::string_view> texts = cut_into_pieces();
      parse(texts);
      sort();
      write();
      window_.drop(window_.text().size() - left_over_);
    }
  }

 private:
  /// What reaches the end of the window may go on behind it, and is left over.
  std::vector<std::string_view> cut_into_pieces() {
    std::vector<std::string_view> texts;
    std::string_view rest = window_.text();
    while (!rest.empty()) {
      const u64 end = end_of_record(rest, piece_bytes, layout_.separator);
      if (end == rest.size() && !window_.reaches_end()) break;
      texts.push_back(rest.substr(0, end));
      rest.remove_prefix(end);
    }
    left_over_ = rest.size();
    return texts;
  }

  void parse(const std::vector<std::string_view>& texts) {
    session_.log.phase("parse");
    pieces_.resize(texts.size());
    session_.pool.for_each(
        texts.size(), [&](u64 i, unsigned /*thread*/) { pieces_[i].parse(texts[i], layout_); });
    for (const TextPiece& piece : pieces_) {
      if (const auto& bad = piece.bad_cell()) fail_at(*bad);
    }
  }

  [[noreturn]] void fail_at(const BadCell& bad) const {
    const bool in_first_row = !wrote_rows_ && window_.line_of(bad.spelling) == window_.line();
    const std::string hint =
        "; if the line is a heading, use --header " + std::to_string(window_.line());
    fail_malformed(window_.place_of(bad.spelling) + ", column " + std::to_string(bad.column),
                   quote(bad.spelling) + ' ' + bad.problem + (in_first_row ? hint : ""));
  }

  void sort() {
    session_.log.phase("sort");
    starts_.assign(1, 0);
    offsets_.assign(1, 0);
    for (const TextPiece& piece : pieces_) {
      for (const u64 end : piece.row_ends()) offsets_.push_back(starts_.back() + end);
      starts_.push_back(offsets_.back());
    }
    values_.resize(starts_.back());
    order_.resize(starts_.back());
    session_.pool.for_each(pieces_.size(), [&](u64 i, unsigned /*thread*/) {
      std::ranges::copy(pieces_[i].values(), values_.data() + starts_[i]);
    });
    argsort_segments(request_.context, {values_, offsets_, offsets_.size() - 1}, order_,
                     {.descending = request_.options.descending});
  }

  void write() {
    session_.log.phase("write");
    request_.output.write_pieces(pieces_.size(), [&](u64 i, unsigned /*thread*/, TextBuffer& text) {
      pieces_[i].write(order_.data() + starts_[i], layout_, request_.options, text);
    });
    wrote_rows_ |= !pieces_.empty();
  }

  const Request& request_;
  Session& session_;
  const TableLayout& layout_;
  TextWindow& window_;
  u64 left_over_ = 0;
  bool wrote_rows_ = false;

  std::vector<TextPiece> pieces_;
  std::vector<u64> starts_;  // Of each piece among the values.
  std::vector<u64> offsets_;
  std::vector<double> values_;
  std::vector<u64> order_;
};

}  // namespace

void sort_text_rows(const Request& request, std::string_view start) {
  request.session.log.phase("read");
  TextWindow window(request.input, start);
  window.fill(sample_bytes);
  require_text(window.text(), request.input.name());
  TextOptions options = request.options.text;
  obey_separator_line(window.text(), options);
  skip_lines(window, options.header_lines);
  const TableLayout layout = read_headings(window, options, request.input.name());
  BlockSorter(request, layout, window).sort_all();
}

}  // namespace lexrow::cli::rows
