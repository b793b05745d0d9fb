#pragma once

#include <algorithm>
#include <bit>

#include "cuda/block/shared_layout.hpp"
#include "cuda/tuning.hpp"

namespace lexrow::cuda {

/// How a row is spread over a team of threads.
struct Shape {
  u32 lanes;
  u32 items;  ///< A multiple of 4.
};

/// What a column within a piece takes.
constexpr u32 piece_index_bytes = 2;

/// The registers that an item takes: its key, and for an argsort its column.
LEXROW_HOST_DEVICE constexpr u32 item_parts(u32 key_bytes, u32 index_bytes) {
  return divide_up(key_bytes + index_bytes, 4);
}

/// Half of a thread's registers go to its items, and a block has 65,536.
LEXROW_HOST_DEVICE constexpr u32 most_threads(u32 registers) {
  return registers <= 32 ? 1024 : 512;
}

constexpr u32 most_items(u32 parts) { return tuning::most_items[parts - 1]; }

/// The longest row that one block can sort.
constexpr u32 longest_piece(u32 parts, u32 shared_bytes) {
  const u32 registers = parts * most_items(parts);
  const u32 threads = std::bit_floor(shared_bytes / block::store_runs_bytes(registers));
  return std::min(threads, most_threads(registers)) * most_items(parts);
}

/// `dense` says that the rows lie back to back.
constexpr Shape shape_for(u32 columns, u32 parts, bool dense) {
  const tuning::SizeClass* size_class = tuning::size_classes;
  while (size_class->columns < columns) ++size_class;
  const u32 needed = std::bit_ceil(divide_up(columns, most_items(parts)));
  const u32 lanes = std::max(dense ? size_class->dense_lanes : size_class->scattered_lanes, needed);
  return {lanes, static_cast<u32>(round_up(divide_up(columns, lanes), 4))};
}

}  // namespace lexrow::cuda
