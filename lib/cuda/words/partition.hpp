#pragma once

#include "cuda/words/key_pointer_pairs.hpp"

namespace lexrow::cuda {

/// A stable sort of up to `tuning::most_partitioned` pairs by their whole keys: one MSD partition,
/// and a block sort of each bucket. Its time depends on neither the width nor the spread of the
/// keys.
void partition_and_sort(KeyPointerPairs<u64>& pairs, const Workspace& workspace);

}  // namespace lexrow::cuda
