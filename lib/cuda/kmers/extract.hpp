#pragma once

#include "core/kmer_accumulator.hpp"
#include "cuda/workspace.hpp"

namespace lexrow::cuda {

/// Packed k-mers whose limbs are stored big-endian, so that they sort as words.
struct KmerWords {
  Buffer<u64> limbs;
  u32 count = 0;
};

/// The k-mers of the job's range, in no particular order. `text` is aligned. Waits for the stream.
KmerWords extract_kmers(const u8* text, u32 size, const core::KmerJob& job,
                        const Workspace& workspace);

}  // namespace lexrow::cuda
