// The loops that look through a row without sorting it. simd/ compiles them for each instruction
// set.
#pragma once

#include <lexrow/context.hpp>

#include "jobs/number_keys.hpp"

namespace lexrow::cpu::rows {

/// The values that a scan takes at a time. They fill whole vectors of any type and instruction set.
constexpr u64 scan_block = 64;

/// Columns that `collect` has found, and the column that it goes on from.
struct Collected {
  u64* columns;
  u64 count;
  u64 room;
  u64 next;
};

template <class Key>
struct ScanKernels {
  using Codec = jobs::KeyCodec<Key>;

  /// Deals the unfolded keys into `groups`, a multiple of `scan_block`, and finds each one's
  /// least.
  void (*find_minima)(const Codec& codec, const u8* values, u64 count, Key* minima, u64 groups);

  /// A bound that at least `least` of the keys are at or below. At most `most` are, unless they tie
  /// with it and it is the lowest such bound.
  Key (*find_bound)(const Key* keys, u64 count, u64 least, u64 most);

  /// Adds the columns before `end` whose unfolded keys are at most `bound`. It stops early when
  /// there is no room for a whole block of them.
  void (*collect)(const Codec& codec, const u8* row, u64 end, Key bound, Collected& found);

  /// At how many of `count` places `values` has a higher folded key than `next`.
  u32 (*count_falls)(const Codec& codec, const u8* values, const u8* next, u32 count);
};

template <InstructionSet set, class Key>
ScanKernels<Key> compiled_scan_kernels();

template <class Key>
ScanKernels<Key> scan_kernels_for([[maybe_unused]] InstructionSet set) {
#ifdef __x86_64__
  if (set == InstructionSet::avx512) return compiled_scan_kernels<InstructionSet::avx512, Key>();
  if (set == InstructionSet::avx2) return compiled_scan_kernels<InstructionSet::avx2, Key>();
#endif
  return compiled_scan_kernels<InstructionSet::portable, Key>();
}

}  // namespace lexrow::cpu::rows
