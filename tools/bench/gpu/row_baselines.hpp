#pragma once

#include "bench/gpu/device.hpp"

namespace lexrow::bench {

/// `cub::DeviceSegmentedSort`.
template <class T>
void sort_segmented(const T* values, T* sorted, u64 size, const u64* offsets, u64 segments);

/// `cub::DeviceRadixSort`, for one row.
void sort_by_radix(const float* values, float* sorted, u32 size);

/// CUB's warp or block sort, with a tile chosen for this one length. Returns false if there is
/// none.
bool sort_with_tuned_tile(const float* values, float* sorted, u64 rows, u32 columns);
bool sort_with_tuned_tile(const double* values, double* sorted, u64 rows, u32 columns);

}  // namespace lexrow::bench
