#include "api/checks.hpp"

#include <algorithm>
#include <string>

#include <lexrow/error.hpp>

#include "exec/execute.hpp"
#include "jobs/number_keys.hpp"

namespace lexrow::api {
namespace {

// No address space comes near this, and sizes below it can be scaled to bytes without wrapping.
constexpr u64 largest_size = u64{1} << 56;

std::string quoted(std::string_view name) { return '`' + std::string(name) + '`'; }

}  // namespace

u64 checked_extent(u64 rows, u64 width, u64 stride, std::string_view name) {
  if (rows == 0) return 0;
  if (std::max({width, stride, u64{1}}) > largest_size / rows) {
    reject(quoted(name) + " is larger than any memory");
  }
  return (rows - 1) * stride + width;
}

const u8* checked_input(Array array, u64 size, std::string_view name) {
  if (size > largest_size) reject(quoted(name) + " is larger than any memory");
  if (array.size() < size) {
    reject(quoted(name) + " has " + std::to_string(array.size()) + " entries but needs " +
           std::to_string(size));
  }
  if (size > 0 && array.data() == nullptr) reject(quoted(name) + " is null");
  return static_cast<const u8*>(array.data());
}

u8* checked_output(Array array, u64 size, std::string_view name) {
  const u8* data = checked_input(array, size, name);
  if (size > 0 && !array.writable()) reject(quoted(name) + " is const but has to be written");
  return const_cast<u8*>(data);
}

jobs::Indices checked_input_indices(Array array, u64 size, std::string_view name) {
  const u32 width = jobs::size_of(array.type());
  if (width < 4 || jobs::mantissa_bits(array.type()) != 0) {
    reject(quoted(name) + " must hold 32- or 64-bit integers");
  }
  return {const_cast<u8*>(checked_input(array, size, name)), width};
}

jobs::Indices checked_output_indices(Array array, u64 size, u64 largest, std::string_view name) {
  const jobs::Indices indices = checked_input_indices(array, size, name);
  checked_output(array, size, name);
  if (largest > largest_index(array.type())) {
    throw Error(ErrorCode::index_too_small, "the type of " + quoted(name) + " cannot hold " +
                                                std::to_string(largest) + ": use 64-bit integers");
  }
  return indices;
}

u64 largest_index(Type type) {
  return ~u64{0} >> (64 - 8 * jobs::size_of(type) + (jobs::is_unsigned(type) ? 0 : 1));
}

u64 largest_offset(Type type) { return std::min(largest_index(type), largest_size); }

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
