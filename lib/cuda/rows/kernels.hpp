#pragma once

#include "cuda/rows/batch.hpp"
#include "cuda/rows/shape.hpp"
#include "cuda/workspace.hpp"

namespace lexrow::cuda {

/// The two kernels for one key width. Each writes only the first `batch.kept` values of a run.
template <class Key>
struct RowKernels {
  /// Cuts each row of the input into pieces of `piece_size`, and sorts each in registers.
  static void sort_pieces(const Batch& batch, u32 piece_size, Shape shape, const Arrays& to,
                          const Workspace& workspace);

  /// Merges each pair of sorted runs of `run_size`.
  static void merge_runs(const Batch& batch, u64 run_size, const Arrays& from, const Arrays& to,
                         const Workspace& workspace);
};

}  // namespace lexrow::cuda
