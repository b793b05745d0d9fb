// The tuned constants of the CUDA back end, measured on an H100 SXM with CUDA 13.0. Those of the
// kernels are in the tuning.hpp files of block/, rows/ and words/.
#pragma once

#include "base/basics.hpp"

namespace lexrow::cuda::tuning {

// Host data

/// Each channel is a thread. Even with one core, three keep both directions of the link busy.
constexpr unsigned least_channels = 3;
constexpr unsigned most_channels = 16;
/// Pinned memory needs no copying, and more channels only take longer to fill the pipeline.
constexpr unsigned pinned_channels = 6;
/// Small enough to still be in a core's cache when it crosses the link.
constexpr u64 ring_buffer_bytes = 1 << 20;
/// The device memory of a block of rows. Long rows get more, so that a block fills the GPU.
constexpr u64 block_bytes = 8 << 20;
constexpr u64 block_rows = 256;
constexpr u64 largest_block_bytes = 128 << 20;
/// Of the free device memory, this much is left to the driver and to the rounding of allocations.
constexpr u64 reserved_bytes = 256 << 20;

// K-mers

/// The most letters of a batch, which is also the most k-mers that are sorted at a time, and the
/// pinned buffers that the letters and the table pass through.
constexpr u64 kmer_batch_letters = 1 << 27;
constexpr u64 kmer_buffer_bytes = 16 << 20;

}  // namespace lexrow::cuda::tuning
