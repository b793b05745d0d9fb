#pragma once

#include <vector>

#include "base/thread_pool.hpp"
#include "cpu/rows/kernels.hpp"
#include "cpu/rows/quicksort.hpp"

namespace lexrow::cpu::rows {

/// Partitions a long row on all threads, until there are enough subarrays for each thread to sort
/// its own. Returns them longest first.
template <class Item>
std::vector<Subarray<Item>> partition_for_threads(const Subarray<Item>& row,
                                                  const SortKernels<Item>& kernels,
                                                  base::ThreadPool& pool);

}  // namespace lexrow::cpu::rows
