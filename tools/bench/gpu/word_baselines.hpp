// Three ways to argsort fixed-width words with CUB alone.
#pragma once

#include "bench/gpu/harness.hpp"

namespace lexrow::bench {

struct DeviceTable {
  const u8* bytes;
  u32 count;
  u32 width;
};

/// A merge sort of indices that compares byte by byte, as cuDF does.
void argsort_by_comparing(DeviceTable table, u32* order);

/// A merge sort of 12-byte items that hold the first 8 bytes, and reads on only at a tie.
void argsort_with_cached_chunk(DeviceTable table, u32* order);

/// A radix sort of pairs for every 8 bytes, last to first.
void argsort_lsd(DeviceTable table, u32* order);

}  // namespace lexrow::bench
