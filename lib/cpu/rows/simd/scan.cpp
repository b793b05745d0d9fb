// Compiled once for each instruction set, with LEXROW_SET as its name.
#include "cpu/rows/scan_kernels.hpp"
#include "cpu/rows/simd/batches.hpp"
#include "cpu/rows/tuning.hpp"

namespace lexrow::cpu::rows {
namespace LEXROW_SET {
namespace {

template <class Key>
[[gnu::flatten]] void find_minima(const jobs::KeyCodec<Key>& shared, const u8* values, u64 count,
                                  Key* __restrict minima, u64 groups) {
  const jobs::KeyCodec<Key> codec = shared;
  const auto lower = [&](u64 group, u64 column) {
    const Key key = codec.encode(load<Key>(values + column * sizeof(Key)));
    minima[group] = key < minima[group] ? key : minima[group];
  };
  for (u64 group = 0; group < groups; ++group) minima[group] = largest<Key>;
  u64 column = 0;
  for (u64 first = 0; column + scan_block <= count; column += scan_block) {
    for (u64 i = 0; i < scan_block; ++i) lower(first + i, column + i);
    first = first + scan_block == groups ? 0 : first + scan_block;
  }
  for (u64 first = column % groups, i = 0; column + i < count; ++i) lower(first + i, column + i);
}

template <class Key>
Key find_bound(const Key* keys, u64 count, u64 least, u64 most) {
  Key low = largest<Key>;
  Key high = 0;
  for (u64 i = 0; i < count; ++i) {
    low = keys[i] < low ? keys[i] : low;
    high = keys[i] > high ? keys[i] : high;
  }
  while (least > 1 && low < high) {
    const Key middle = low + (high - low) / 2;
    u32 reached = 0;
    for (u64 i = 0; i < count; ++i) reached += keys[i] <= middle;
    if (reached >= least && reached <= most) return middle;
    reached < least ? low = middle + 1 : high = middle;
  }
  return low;
}

/// Appends the places of the set bits, counted from `first`, and returns their number. It writes up
/// to four more, because writing four at a time costs less than a branch on each.
LEXROW_INLINE u64 append_marked(u64 marks, u64 first, u64* places) {
  const u64 count = __builtin_popcountll(marks);
  do {
    for (u64 i = 0; i < 4; ++i, marks &= marks - 1) {
      *places++ = first + __builtin_ctzll(marks | u64{1} << 63);
    }
  } while (marks != 0);
  return count;
}

template <class Key>
[[gnu::flatten]] void collect(const jobs::KeyCodec<Key>& codec, const u8* row, u64 end, Key bound,
                              Collected& found) {
  using Lane = typename VectorCodec<Key>::Lane;
  constexpr u64 block_bytes = scan_block * sizeof(Key);
  const VectorCodec<Key> vector_codec(codec);
  const Vector<Lane> bounds = Vector<Lane>{} + static_cast<Lane>(bound ^ codec.sign);
  const auto mark_reached = [&](const u8* block) {
    u64 above = 0;
    for (u64 i = 0; i < scan_block; i += lanes<Key>) {
      const auto keys = vector_codec.encode(load<Vector<Lane>>(block + i * sizeof(Key)));
      above |= mark_greater(keys, bounds) << i;
    }
    return ~above;
  };

  auto [columns, count, room, column] = found;
  // The start of the row is in the cache by now, so memory is free to fetch what follows it.
  const u64 bytes = (end - column) * sizeof(Key);
  const u64 ahead = bytes < longest_prefetch ? bytes : longest_prefetch;
  for (; column + scan_block <= end && count + scan_block <= room; column += scan_block) {
    const u8* const block = row + column * sizeof(Key);
    for (u64 byte = 0; byte < block_bytes; byte += 64) prefetch<2>(block, ahead + byte);
    count += append_marked(mark_reached(block), column, columns + count);
  }
  if (const u64 left = end - column; left > 0 && count + scan_block <= room) {
    u8 block[block_bytes]{};
    std::memcpy(block, row + column * sizeof(Key), left * sizeof(Key));
    count += append_marked(mark_reached(block) & ((u64{1} << left) - 1), column, columns + count);
    column = end;
  }
  found = {columns, count, room, column};
}

template <class Key>
[[gnu::flatten]] u32 count_falls(const jobs::KeyCodec<Key>& shared, const u8* values,
                                 const u8* next, u32 count) {
  const jobs::KeyCodec<Key> codec = shared;
  const auto key = [&](const u8* from, u64 i) {
    return codec.encode_folded(load<Key>(from + i * sizeof(Key)));
  };
  u32 falls = 0;
  for (u64 i = 0; i < count; ++i) falls += key(next, i) < key(values, i);
  return falls;
}

}  // namespace
}  // namespace LEXROW_SET

template <InstructionSet set, class Key>
ScanKernels<Key> compiled_scan_kernels() {
  using namespace LEXROW_SET;
  return {find_minima<Key>, find_bound<Key>, collect<Key>, count_falls<Key>};
}

template ScanKernels<u8> compiled_scan_kernels<InstructionSet::LEXROW_SET>();
template ScanKernels<u16> compiled_scan_kernels<InstructionSet::LEXROW_SET>();
template ScanKernels<u32> compiled_scan_kernels<InstructionSet::LEXROW_SET>();
template ScanKernels<u64> compiled_scan_kernels<InstructionSet::LEXROW_SET>();

}  // namespace lexrow::cpu::rows
