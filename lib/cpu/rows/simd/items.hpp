// Turns values into items and back, in plain loops that the compiler vectorises. They copy the
// codec so that no store can seem to change it.
#pragma once

#include <type_traits>

#include "cpu/rows/simd/vector.hpp"
#include "jobs/number_keys.hpp"

// Without this, a loop whose items lie where its values do would fall back to scalar code.
#ifdef __clang__
#define LEXROW_INDEPENDENT_STEPS _Pragma("clang loop vectorize(assume_safety)")
#else
#define LEXROW_INDEPENDENT_STEPS _Pragma("GCC ivdep")
#endif

namespace lexrow::cpu::rows::LEXROW_SET {

template <class Item>
constexpr Item sign_bit = ~largest<Item>;

template <class Key, class Item>
[[gnu::flatten]] void encode(const jobs::KeyCodec<Key>& shared, const u8* values, u64 count,
                             Item* items) {
  const jobs::KeyCodec<Key> codec = shared;
  LEXROW_INDEPENDENT_STEPS
  for (u64 i = 0; i < count; ++i) {
    items[i] =
        static_cast<Item>(codec.encode(load<Key>(values + i * sizeof(Key)))) ^ sign_bit<Item>;
  }
}

template <class Key, class Item>
[[gnu::flatten]] void decode(const jobs::KeyCodec<Key>& shared, const Item* items, u64 count,
                             u8* values) {
  const jobs::KeyCodec<Key> codec = shared;
  LEXROW_INDEPENDENT_STEPS
  for (u64 i = 0; i < count; ++i) {
    store(values + i * sizeof(Key), codec.decode(static_cast<Key>(items[i] ^ sign_bit<Item>)));
  }
}

template <class Key>
[[gnu::flatten]] KeyRange<Key> key_range(const jobs::KeyCodec<Key>& shared, const u8* values,
                                         u64 count) {
  const jobs::KeyCodec<Key> codec = shared;
  Key least = largest<Key>;
  Key most = 0;
  for (u64 i = 0; i < count; ++i) {
    const Key key = codec.encode_folded(load<Key>(values + i * sizeof(Key)));
    least = key < least ? key : least;
    most = key > most ? key : most;
  }
  return {least, most};
}

template <class Key, class Item>
[[gnu::flatten]] void pack(const jobs::KeyCodec<Key>& shared, const Packing<Key>& packing,
                           const u8* row, u64 begin, u64 end, Item* items) {
  const jobs::KeyCodec<Key> codec = shared;
  const auto [least, dropped_bits, column_bits] = packing;
  auto column = static_cast<Item>(begin);
  LEXROW_INDEPENDENT_STEPS
  for (u64 i = begin; i < end; ++i, ++column) {
    const Key key = codec.encode_folded(load<Key>(row + i * sizeof(Key))) - least;
    items[i] = static_cast<Item>(key >> dropped_bits) << column_bits | column;
  }
}

template <class Key, class Item>
[[gnu::flatten]] void pack_rows(const jobs::KeyCodec<Key>& shared, const Packing<Key>& packing,
                                const u8* values, const u8* columns, u64 count, Item* items) {
  const jobs::KeyCodec<Key> codec = shared;
  const auto [least, dropped_bits, column_bits] = packing;
  LEXROW_INDEPENDENT_STEPS
  for (u64 i = 0; i < count; ++i) {
    const Key key = codec.encode_folded(load<Key>(values + i * sizeof(Key))) - least;
    items[i] = static_cast<Item>(key >> dropped_bits) << column_bits | columns[i];
  }
}

template <class Item>
u64 find_tie(const Item* items, u64 count, u32 column_bits) {
  const Item least_key_bit = Item{1} << column_bits;
  // Below `least_key_bit` where two neighbours differ in their columns alone.
  const auto gap = [&](u64 i) {
    return load<Vector<Item>>(items + i) ^ load<Vector<Item>>(items + i + 1);
  };
  u64 at = 0;
  for (; at + 2 * lanes<Item> < count; at += 2 * lanes<Item>) {
    if (any_negative((gap(at) - least_key_bit) | (gap(at + lanes<Item>) - least_key_bit))) break;
  }
  for (; at + 1 < count; ++at) {
    if ((items[at] ^ items[at + 1]) < least_key_bit) return at;
  }
  return count;
}

template <class Item>
void write_order(const Item* items, u64 count, u32 column_bits, jobs::Indices order) {
  const auto mask = static_cast<std::make_unsigned_t<Item>>((u64{1} << column_bits) - 1);
  if (order.width == 4) {
    LEXROW_INDEPENDENT_STEPS
    for (u64 i = 0; i < count; ++i) store<u32>(order.data + 4 * i, items[i] & mask);
  } else {
    LEXROW_INDEPENDENT_STEPS
    for (u64 i = 0; i < count; ++i) store<u64>(order.data + 8 * i, items[i] & mask);
  }
}

}  // namespace lexrow::cpu::rows::LEXROW_SET
