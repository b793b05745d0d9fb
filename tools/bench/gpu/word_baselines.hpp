// Ways to argsort words with CUB alone.
#pragma once

#include "bench/gpu/device.hpp"
#include "cuda/words/text.hpp"

namespace lexrow::bench {

struct DeviceTable {
  const u8* bytes;
  u32 count;
  u32 width;
};

/// A merge sort of 12-byte items that hold the first 8 bytes, and reads on only at a tie.
void argsort_with_cached_chunk(DeviceTable table, u32* order);
void argsort_with_cached_chunk(const cuda::Text& strings, u32* order);

/// A radix sort of pairs for every 8 bytes, last to first. Up to that width it is a plain sort of
/// 32-bit or 64-bit integers.
void argsort_lsd(DeviceTable table, u32* order);

}  // namespace lexrow::bench
