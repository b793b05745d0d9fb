// How the rows of a batch are cut into tiles, and how wide the accesses to them can be.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "cuda/rows/batch.hpp"
#include "cuda/rows/tuning.hpp"

namespace lexrow::cuda {

enum class Access : u8 {
  values,   ///< One value at a time, which always works.
  vectors,  ///< Every tile is a whole number of aligned vectors.
  flat,     ///< Short rows lie back to back, so a warp moves all of its own as one array.
};

LEXROW_HOST_DEVICE constexpr u32 vector_width(u32 value_bytes) { return value_bytes == 8 ? 2 : 4; }

struct TileJob {
  Batch batch;
  Arrays to;
  u64 tiles_per_row;
  u64 prefetching_rows;
  u32 tile_size;
  u32 team_log2;
  Access input_access;
  Access values_access;
  Access order_access;
};

/// How many rows, from the first on, have more of the input at the prefetch distance. The margin
/// of a second distance covers a tile's padding.
inline u64 prefetching_rows(const Batch& batch) {
  if (batch.offsets || batch.input.values_stride != batch.columns) return 0;
  const u64 row_bytes = batch.columns * batch.value_bytes();
  const u64 last_rows = 1 + divide_up(2 * tuning::prefetch_distance, row_bytes);
  return batch.rows - std::min(batch.rows, last_rows);
}

/// `team` is a power of two unless it is a whole block.
inline TileJob make_tile_job(const Batch& batch, u32 tile_size, u32 team, const Arrays& to) {
  const auto access = [&](const u8* data, u64 stride, u64 columns, u32 bytes) {
    if (batch.offsets) return Access::values;
    const bool whole_vectors = (stride | columns | batch.columns) % vector_width(bytes) == 0;
    if (whole_vectors && reinterpret_cast<std::uintptr_t>(data) % 16 == 0) return Access::vectors;
    return stride == columns && team <= tuning::largest_flat_team ? Access::flat : Access::values;
  };
  const u32 bytes = batch.value_bytes();
  return {
      .batch = batch,
      .to = to,
      .tiles_per_row = divide_up(batch.columns, tile_size),
      .prefetching_rows = prefetching_rows(batch),
      .tile_size = tile_size,
      .team_log2 = static_cast<u32>(std::countr_zero(team)),
      .input_access = access(batch.input.values, batch.input.values_stride, batch.columns, bytes),
      .values_access = access(to.values, to.values_stride, batch.kept, bytes),
      .order_access = access(to.order.data, to.order_stride, batch.kept, sizeof(u32))};
}

}  // namespace lexrow::cuda
