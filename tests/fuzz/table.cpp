// Text tables: cuts and line ends change nothing, and the output reads back as the sorted values.

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "csv/number.hpp"
#include "csv/split.hpp"
#include "harness.hpp"
#include "io/rows/text_block.hpp"

namespace lexrow::fuzz {
namespace {

using namespace io::rows;

TextBlock parse(std::string_view text, const TableLayout& layout) {
  TextBlock block;
  block.parse(text, layout, false);
  return block;
}

std::string sort_text(std::string_view text, const TableLayout& layout) {
  TextBlock block = parse(text, layout);
  require(!block.bad_cell());
  std::vector<u64> order(block.keys().size());
  for (u64 start = 0; const TextBlock::Row& row : block.rows()) {
    const std::span columns(order.data() + start, row.end - start);
    std::iota(columns.begin(), columns.end(), 0);
    std::ranges::sort(columns, {}, [&](u64 i) { return std::pair(block.keys()[start + i], i); });
    start = row.end;
  }
  base::TextBuffer sorted;
  block.write(order.data(), layout, {}, sorted);
  return std::string(sorted.view());
}

/// Each row's keys, without the missing values and the rows that have only those.
std::vector<std::vector<u64>> keys_of(std::string_view text, const TableLayout& layout) {
  const TextBlock block = parse(text, layout);
  require(!block.bad_cell());
  std::vector<std::vector<u64>> rows;
  for (u64 start = 0; const TextBlock::Row& row : block.rows()) {
    std::vector keys(block.keys().begin() + start, block.keys().begin() + row.end);
    std::erase(keys, csv::missing_key);
    if (!keys.empty()) rows.push_back(keys);
    start = row.end;
  }
  return rows;
}

void check_crlf(std::string_view input, const TableLayout& layout) {
  if (input.find_first_of("\"\r") != std::string_view::npos) return;
  std::string crlf;
  for (const char byte : input) crlf.append(byte == '\n' ? "\r" : "") += byte;
  const TableLayout same = find_layout(crlf, {});
  require(sort_text(crlf.substr(same.header_bytes), same) ==
          sort_text(input.substr(layout.header_bytes), layout));
}

}  // namespace

void check(std::string_view input) {
  TableLayout layout = find_layout(input, {});
  const std::string_view text = input.substr(layout.header_bytes);
  if (parse(text, layout).bad_cell()) return;
  check_crlf(input, layout);

  const std::string sorted = sort_text(text, layout);
  base::ThreadPool pool(1);
  std::string joined;
  for (const auto block : csv::split(text, {layout.separator, true}, 10, false, pool)) {
    joined += sort_text(block, layout);
  }
  require(joined == sorted);

  auto expected = keys_of(text, layout);
  for (std::vector<u64>& row : expected) std::ranges::sort(row);
  layout.comments = false;  // The output has none.
  require(keys_of(sorted, layout) == expected);
}

}  // namespace lexrow::fuzz
