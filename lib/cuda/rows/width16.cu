// Each key width has a file of its own, so that they compile side by side.
#include "cuda/rows/sort_tiles.cuh"

namespace lexrow::cuda {

template void sort_tiles<u16>(const Batch&, u32, Shape, const Arrays&, const Workspace&);

}  // namespace lexrow::cuda
