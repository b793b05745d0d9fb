// Each key width has a file of its own, so that they compile side by side.
#include "cuda/rows/merge_runs.cuh"
#include "cuda/rows/sort_pieces.cuh"

template struct lexrow::cuda::RowKernels<lexrow::u64>;
