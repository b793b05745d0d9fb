// Compiled once for each instruction set, with LEXROW_SET as its name.
#include "cpu/rows/scan_kernels.hpp"
#include "cpu/rows/simd/batches.hpp"
#include "cpu/rows/tuning.hpp"

namespace lexrow::cpu::rows {
namespace LEXROW_SET {
namespace {

template <class Key>
[[gnu::flatten]] void find_minima(const core::KeyCodec<Key>& shared, const u8* values, u64 count,
                                  Key* __restrict minima, u64 groups) {
  const core::KeyCodec<Key> codec = shared;
  const auto lower = [&](u64 group, u64 column) {
    const Key key = codec.encode(load<Key>(values + column * sizeof(Key)));
    minima[group] = key < minima[group] ? key : minima[group];
  };
  for (u64 group = 0; group < groups; ++group) minima[group] = largest<Key>;
  u64 column = 0;
  for (u64 first = 0; column + widest_vector <= count; column += widest_vector) {
    for (u64 i = 0; i < widest_vector; ++i) lower(first + i, column + i);
    first = first + widest_vector == groups ? 0 : first + widest_vector;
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

template <class Key>
[[gnu::flatten]] void collect(const core::KeyCodec<Key>& codec, const u8* row, u64 end, Key bound,
                              Collected& found) {
  using Lane = typename VectorCodec<Key>::Lane;
  constexpr u64 one_bit_a_lane = ~u64{0} / ((1 << sizeof(Key)) - 1);
  const VectorCodec<Key> vector_codec(codec);
  const auto signed_bound = static_cast<Lane>(bound ^ codec.sign);
  auto [columns, count, room, column] = found;
  // The row is in the cache by now, so memory is free to fetch what follows it.
  const u64 bytes = (end - column) * sizeof(Key);
  const u64 ahead = bytes < longest_prefetch ? bytes : longest_prefetch;
  for (; column + lanes<Key> <= end && count + lanes<Key> <= room; column += lanes<Key>) {
    const u8* const values = row + column * sizeof(Key);
    prefetch<2>(values, ahead);
    const auto reached = vector_codec.encode(load<Vector<Lane>>(values)) <= signed_bound;
    for (u64 bits = byte_mask(reached) & one_bit_a_lane; bits != 0; bits &= bits - 1) {
      columns[count++] = column + __builtin_ctzll(bits) / sizeof(Key);
    }
  }
  if (count + lanes<Key> <= room) {
    for (; column < end; ++column) {
      columns[count] = column;
      count += codec.encode(load<Key>(row + column * sizeof(Key))) <= bound;
    }
  }
  found = {columns, count, room, column};
}

template <class Key>
[[gnu::flatten]] u32 count_falls(const core::KeyCodec<Key>& shared, const u8* values,
                                 const u8* next, u32 count) {
  const core::KeyCodec<Key> codec = shared;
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
