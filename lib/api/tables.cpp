#include "api/tables.hpp"

#include <algorithm>

#include "api/checks.hpp"
#include "exec/execute.hpp"

namespace lexrow::api {

jobs::Table checked_table(Context& /*context*/, const Words& words) {
  const u64 stride = words.stride == 0 ? words.width : words.stride;
  require(words.width > 0 || words.count == 0, "the width of the words is 0");
  const u64 extent = checked_extent(words.count, words.width, stride, "words");
  return {.bytes = checked_input({words.bytes, Type::uint8}, extent, "bytes"),
          .count = words.count,
          .width = words.width,
          .stride = stride};
}

jobs::Table checked_table(Context& context, const Strings& strings) {
  jobs::Table table{.layout = jobs::Table::Layout::strings,
                    .count = strings.count,
                    .terminator_size = strings.terminator_size};
  if (strings.count == 0) return table;
  const u64 entries = checked_extent(strings.count, 2, 1, "strings");
  table.offsets = checked_input_indices(strings.offsets, entries, "offsets");
  table.range = exec::check_rising(context, strings.memory, table.offsets, strings.count,
                                   strings.terminator_size, largest_offset(strings.offsets.type()));
  table.bytes = checked_input({strings.bytes, Type::uint8}, table.range.last, "bytes");
  return table;
}

jobs::Indices checked_positions(Context& context, Memory memory, Array positions, u64 count,
                                u64 rows, std::string_view name) {
  const jobs::Indices entries = checked_input_indices(positions, count, name);
  require(rows > 0 || count == 0, "position 0 points outside the table, which is empty");
  exec::check_at_most(context, memory, entries, count,
                      std::min(rows - 1, largest_index(positions.type())), "position");
  return entries;
}

jobs::Indices checked_order(Array order, u64 count, u64 rows, std::string_view name) {
  return checked_output_indices(order, count, std::max<u64>(rows, 1) - 1, name);
}

}  // namespace lexrow::api
