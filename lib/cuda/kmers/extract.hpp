#pragma once

#include <span>

#include "cuda/workspace.hpp"
#include "kmers/table_builder.hpp"

namespace lexrow::cuda {

/// Packed k-mers whose limbs are stored big-endian, so that they sort as words.
struct KmerWords {
  Buffer<u64> limbs;
  u32 count = 0;
};

/// Appends the k-mers of the job's range to `words`, in no particular order, and blanks the blocks
/// that it took them from. Returns false if some blocks found no room, so that another call must
/// take them. The blocks are in device memory. Waits for the stream.
bool extract_kmers(std::span<kmers::PackedBlock> blocks, const kmers::KmerJob& job,
                   KmerWords& words, const Workspace& workspace);

}  // namespace lexrow::cuda
