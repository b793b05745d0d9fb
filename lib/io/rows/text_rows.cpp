#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <lexrow/rows.hpp>

#include "base/failure.hpp"
#include "csv/split.hpp"
#include "io/rows/request.hpp"
#include "io/rows/table_layout.hpp"
#include "io/rows/text_block.hpp"
#include "io/rows/text_window.hpp"

namespace lexrow::io::rows {
namespace {

/// The layout comes from a sample of fixed size, so that -S cannot change the result.
constexpr u64 sample_bytes = 1 << 20;
constexpr u64 longest_header = 64 << 20;

constexpr u64 block_bytes = 128 << 10;
constexpr u64 blocks_per_thread = 8;
/// The memory that a byte of text can come to need, as a cell of one digit does.
constexpr u64 memory_per_byte = 32;

void require_text(std::string_view sample, const std::string& name) {
  if (sample.find('\0') == std::string_view::npos) return;
  fail_malformed(name, "this is neither a .npy file nor text; UTF-16 needs a byte order mark");
}

/// Returns the last of them.
std::string skip_lines(TextWindow& window, u64 count) {
  std::string last;
  while (count > 0) {
    const u64 end = csv::end_of_line(window.text());
    if (end == window.text().size() && !window.reaches_end()) {
      window.fill(std::max(2 * end, sample_bytes));
      continue;
    }
    if (end == 0) break;
    if (--count == 0) last = window.text().substr(0, end);
    window.drop(end);
  }
  return last;
}

/// Whole lines unless they are huge, since a number that is cut short may seem to have another
/// decimal mark.
std::string_view sample_of(std::string_view text, u64 bytes) {
  if (text.size() <= bytes) return text;
  const u64 end = text.find_last_of("\r\n", bytes - 1);
  return text.substr(0, end == std::string_view::npos || end < bytes / 2 ? bytes : end + 1);
}

/// Leaves the window behind the header.
TableLayout read_header(TextWindow& window, std::string_view line_above, const TableFormat& format,
                        const Request& request) {
  TableLayout layout;
  bool read_all = false;
  for (u64 bytes = sample_bytes; !layout.has_rows && !read_all && bytes <= longest_header;
       bytes *= 4) {
    window.fill(bytes + 1);
    layout = find_layout(sample_of(window.text(), bytes), format, line_above);
    read_all = window.reaches_end() && window.text().size() <= bytes;
  }
  // Column names alone are an empty table. More text than that is a file of something else.
  const std::string_view header = window.text().substr(0, layout.header_bytes);
  if (!layout.has_rows &&
      (layout.header_lines > 1 || !read_all || std::ranges::count(header, '"') % 2 == 1)) {
    fail_malformed(request.input.name(),
                   "found no row of numbers in " + quote(window.text().substr(0, 60)));
  }
  if (!layout.ambiguity.empty()) fail_malformed(request.input.name(), layout.ambiguity);
  if (const u64 lines = layout.header_lines + layout.header_comments; lines > 0) {
    request.note("left out " + std::to_string(lines) +
                 (lines == 1 ? " leading line" : " leading lines") + ", as the header");
  }
  if (layout.labels && !format.labels) request.note("kept the first column in front, as labels");
  if (layout.empty_columns > 0) request.note("left out the empty columns at the end");
  window.drop(layout.header_bytes);
  return layout;
}

/// Takes batches of blocks from the window to the output.
class BatchSorter {
 public:
  BatchSorter(const Request& request, const TableLayout& layout, TextWindow& window)
      : request_(request), pool_(request.environment.pool), layout_(layout), window_(window) {}

  void sort_all() {
    const u64 batch_bytes =
        std::clamp(request_.environment.memory / memory_per_byte, 2 * block_bytes,
                   blocks_per_thread * block_bytes * pool_.size());
    for (u64 left_over = 0; !window_.text().empty() || !window_.reaches_end();) {
      request_.phase("read");
      // Asking for twice what is left over makes room for a record of any length.
      window_.fill(std::max(batch_bytes, left_over * 2));
      const u64 parsed = parse();
      sort();
      write();
      window_.drop(parsed);
      left_over = window_.text().size();
    }
    if (skipped_ > 0) {
      request_.note("skipped " + std::to_string(skipped_) + (skipped_ == 1 ? " row" : " rows") +
                    " of separators only; `keep_empty` keeps such rows, as missing values");
    }
  }

 private:
  /// Returns the bytes of the whole records.
  u64 parse() {
    request_.phase("parse");
    const auto texts = csv::split(window_.text(), {.separator = layout_.separator, .padded = true},
                                  block_bytes, !window_.reaches_end(), pool_);
    blocks_.resize(texts.size());
    pool_.for_each(texts.size(), [&](u64 i, unsigned /*thread*/) {
      blocks_[i].parse(texts[i], layout_, request_.options.descending);
    });
    for (const TextBlock& block : blocks_) {
      if (const auto& bad = block.bad_cell()) fail_at(*bad, !has_rows_ && block.rows().empty());
      has_rows_ |= !block.rows().empty();
      if (!block.rows().empty()) skipped_ += std::exchange(skipped_at_end_, 0) + block.skipped();
      skipped_at_end_ += block.skipped_at_end();
    }
    return texts.empty() ? 0 : texts.back().data() + texts.back().size() - window_.text().data();
  }

  [[noreturn]] void fail_at(const BadCell& bad, bool in_first_row) const {
    const std::string hint = "; if the line is a heading, use `header = " +
                             std::to_string(window_.line_of(bad.spelling)) + '`';
    fail_malformed(window_.place_of(bad.spelling) + ", column " + std::to_string(bad.column),
                   quote(bad.spelling) + ' ' + bad.problem + (in_first_row ? hint : ""));
  }

  void sort() {
    request_.phase("sort");
    starts_.assign(1, 0);
    offsets_.assign(1, 0);
    for (const TextBlock& block : blocks_) {
      for (const TextBlock::Row& row : block.rows()) offsets_.push_back(starts_.back() + row.end);
      starts_.push_back(offsets_.back());
    }
    keys_.resize(starts_.back());
    order_.resize(starts_.back());
    pool_.for_each(blocks_.size(), [&](u64 i, unsigned /*thread*/) {
      std::ranges::copy(blocks_[i].keys(), keys_.data() + starts_[i]);
    });
    argsort_segments(request_.context, {keys_, offsets_, offsets_.size() - 1}, order_);
  }

  void write() {
    request_.phase("write");
    request_.output.write_blocks(
        blocks_.size(), [&](u64 i, unsigned /*thread*/, base::TextBuffer& text) {
          blocks_[i].write(order_.data() + starts_[i], layout_, request_.options, text);
        });
  }

  const Request& request_;
  base::ThreadPool& pool_;
  const TableLayout& layout_;
  TextWindow& window_;
  bool has_rows_ = false;
  u64 skipped_ = 0;         // Rows of separators only, with another row behind them.
  u64 skipped_at_end_ = 0;  // And those with none so far.

  std::vector<TextBlock> blocks_;
  std::vector<u64> starts_;  // Of each block among the keys.
  std::vector<u64> offsets_;
  std::vector<u64> keys_;
  std::vector<u64> order_;
};

}  // namespace

void sort_text_rows(const Request& request) {
  TextWindow window(request.input);
  window.fill(sample_bytes);
  require_text(window.text(), request.input.name());
  TableFormat format = request.options.table;
  const std::optional<char> named = csv::named_separator(window.text());
  if (!format.separator) format.separator = named;
  const std::string line_above = skip_lines(window, std::max<u64>(format.header, named ? 1 : 0));
  const TableLayout layout = read_header(window, line_above, format, request);
  BatchSorter(request, layout, window).sort_all();
}

}  // namespace lexrow::io::rows
