#pragma once

#include <algorithm>
#include <bit>

#include "cuda/block/shared_layout.hpp"
#include "cuda/rows/tuning.hpp"

namespace lexrow::cuda {

/// How a row is spread over a team of threads.
struct Shape {
  u32 team;   ///< Its threads: a power of two, or for the bucket sort any number of warps.
  u32 items;  ///< A multiple of 4.
  bool buckets = false;
};

/// What a column within a tile takes.
constexpr u32 tile_index_bytes = 2;

/// The registers that an item takes: its key, and for an argsort its column.
LEXROW_HOST_DEVICE constexpr u32 item_parts(u32 key_bytes, u32 index_bytes) {
  return divide_up(key_bytes + index_bytes, 4);
}

/// Half of a thread's registers go to its items, and a block has 65,536.
LEXROW_HOST_DEVICE constexpr u32 most_threads(u32 registers) {
  return registers <= 32 ? 1024 : 512;
}

constexpr u32 most_items(u32 parts) { return tuning::most_items[parts - 1]; }
constexpr u32 fewer_items(u32 parts) { return tuning::fewer_items[parts - 1]; }

/// The longest row that one block can sort.
constexpr u32 longest_tile(u32 parts, u32 shared_bytes) {
  const u32 registers = parts * most_items(parts);
  const u32 threads = std::bit_floor(shared_bytes / block::store_runs_bytes(registers));
  return std::min(threads, most_threads(registers)) * most_items(parts);
}

/// Of the bucket sort's two sizes of thread, the one that leaves less padding.
constexpr Shape bucket_shape(u32 columns, u32 parts) {
  const auto shape = [&](u32 items) {
    return Shape{static_cast<u32>(round_up(divide_up(columns, items), 32)), items, true};
  };
  const Shape most = shape(most_items(parts));
  const Shape fewer = shape(fewer_items(parts));
  const bool tighter = fewer.team * fewer.items < most.team * most.items;
  return tighter && fewer.team <= tuning::largest_team_of_fewer_items ? fewer : most;
}

/// `dense` says that the rows lie back to back.
constexpr Shape shape_for(u32 columns, u32 parts, bool dense) {
  if (columns > tuning::longest_network_row[parts - 1]) return bucket_shape(columns, parts);
  const tuning::SizeClass* size_class = tuning::size_classes;
  while (size_class->columns < columns) ++size_class;
  const u32 needed = std::bit_ceil(divide_up(columns, most_items(parts)));
  const u32 team = std::max(dense ? size_class->dense_team : size_class->scattered_team, needed);
  return {team, static_cast<u32>(round_up(divide_up(columns, team), 4))};
}

}  // namespace lexrow::cuda
