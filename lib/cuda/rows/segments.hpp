#pragma once

#include <vector>

#include "cuda/workspace.hpp"
#include "jobs/indices.hpp"

namespace lexrow::cuda {

/// Segments of about one length, which can be sorted as if they were a matrix.
struct Bin {
  const u64* segments;
  u64 count;
  u64 columns;  ///< None is longer, and none above 8 values is as short as two thirds of it.
};

struct Bins {
  Buffer<u64> storage;
  std::vector<Bin> bins;
};

/// Leaves out the segments shorter than `shortest`, which is at least 1. Waits for the stream.
Bins bin_segments(jobs::Indices offsets, u64 count, u64 shortest, const Workspace& workspace);

}  // namespace lexrow::cuda
