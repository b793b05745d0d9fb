#pragma once

#include "cuda/rows/batch.hpp"
#include "cuda/rows/shape.hpp"
#include "cuda/workspace.hpp"

namespace lexrow::cuda {

/// Cuts each row of the input into tiles of `tile_size`, sorts each in registers, and writes its
/// first `batch.kept` values.
template <class Key>
void sort_tiles(const Batch& batch, u32 tile_size, Shape shape, const Arrays& to,
                const Workspace& workspace);

}  // namespace lexrow::cuda
