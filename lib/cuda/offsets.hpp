// Checks of the caller's offsets, made on the device before any data is touched.
#pragma once

#include "core/indices.hpp"
#include "cuda/workspace.hpp"

namespace lexrow::cuda {

struct OffsetRange {
  u64 first = 0;
  u64 last = 0;
  u64 largest_gap = 0;
};

/// Checks that each of `count + 1` offsets is at least `least_gap` above the one before, and none
/// above `limit`. Waits for the stream.
OffsetRange check_rising(core::Indices offsets, u64 count, u64 least_gap, u64 limit,
                         const Workspace& workspace);

/// Checks that none of `count` offsets is above `limit`. Waits for the stream.
void check_at_most(core::Indices offsets, u64 count, u64 limit, const Workspace& workspace);

/// Fails if this build has no code that the current device can run.
cudaError_t probe_kernel_image();

}  // namespace lexrow::cuda
