// The inner loops of the row sort. simd/ compiles them once for each instruction set.
//
// What gets sorted is an item: a signed integer, because SSE2 and AVX2 compare no others. It holds
// a value's key, and in an argsort also the value's column.
#pragma once

#include <cstdint>

#include <lexrow/context.hpp>

#include "base/basics.hpp"
#include "jobs/indices.hpp"
#include "jobs/number_keys.hpp"

namespace lexrow::cpu::rows {

using i32 = std::int32_t;
using i64 = std::int64_t;

/// The network sorts blocks of this many vectors in registers.
constexpr u64 block_size = 16;

/// Rows move in and out of vectors in sections of this size.
constexpr u64 section_bytes = 16;

/// `partition` needs at least this many items.
constexpr u64 shortest_partition = 256;

/// Enough for the network to sort rows of `columns` on any instruction set: a spare vector after
/// each block, and a block of padding.
constexpr u64 network_bytes(u64 columns) {
  return (divide_up(columns, block_size) + 1) * (block_size + 1) * 64;
}

/// Rows of equal length, to be sorted one in each lane of a vector.
struct Batches {
  const u8* input;
  u64 input_pitch;  ///< In bytes.
  u8* output;
  u64 output_pitch;
  u64 rows;  ///< A multiple of the lanes.
  u64 columns;
  u64 kept;
  u8* network;  ///< `network_bytes(columns)` of scratch.
};

template <class Key>
struct KeyRange {
  Key least;
  Key most;
};

/// How an argsort makes an item: `(key - least) >> dropped_bits << column_bits | column`.
template <class Key>
struct Packing {
  Key least;
  u32 dropped_bits;
  u32 column_bits;
};

template <class Item>
struct SortKernels {
  u64 lanes;
  void (*sort_batches)(const Batches& batches);
  /// Moves the items below `pivot` to the front, and returns their number.
  u64 (*partition)(Item* items, u64 count, Item pivot);
};

template <class Key, class Item>
struct Kernels {
  using Codec = jobs::KeyCodec<Key>;

  SortKernels<Item> sort;

  /// Sorts values with no items in between. For keys of one byte there is none, and no lanes.
  u64 value_lanes;
  void (*sort_value_batches)(const Batches& batches, const Codec& codec);

  /// For value sorts. The items may lie where the values do.
  void (*encode)(const Codec& codec, const u8* values, u64 count, Item* items);
  void (*decode)(const Codec& codec, const Item* items, u64 count, u8* values);

  /// For argsorts.
  KeyRange<Key> (*key_range)(const Codec& codec, const u8* values, u64 count);
  void (*pack)(const Codec& codec, const Packing<Key>& packing, const u8* row, u64 begin, u64 end,
               Item* items);
  /// Packs several rows that lie back to back, given the column of each value.
  void (*pack_rows)(const Codec& codec, const Packing<Key>& packing, const u8* values,
                    const u8* columns, u64 count, Item* items);
  /// The first item that has the same key as the next one, or `count`.
  u64 (*find_tie)(const Item* items, u64 count, u32 column_bits);
  void (*write_order)(const Item* items, u64 count, u32 column_bits, jobs::Indices order);
};

template <InstructionSet set, class Key, class Item>
Kernels<Key, Item> compiled_kernels();

template <class Key, class Item>
Kernels<Key, Item> kernels_for([[maybe_unused]] InstructionSet set) {
#ifdef __x86_64__
  if (set == InstructionSet::avx512) return compiled_kernels<InstructionSet::avx512, Key, Item>();
  if (set == InstructionSet::avx2) return compiled_kernels<InstructionSet::avx2, Key, Item>();
#endif
  return compiled_kernels<InstructionSet::portable, Key, Item>();
}

}  // namespace lexrow::cpu::rows
