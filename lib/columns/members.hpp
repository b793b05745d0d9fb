// Membership needs no order, so the table's distinct rows go into a hash set with linear probing.
// The hash is seeded anew in each call: no input is slow every time, and no answer depends on it.
#pragma once

#include <bit>
#include <chrono>

#include "columns/rows.hpp"

namespace lexrow::columns {

/// The halves of a 128-bit product, which both depend on every bit of the factors.
LEXROW_HOST_DEVICE inline u64 mix(u64 hash, u64 value) {
  const auto product = static_cast<__uint128_t>(hash ^ value) * 0x9E3779B97F4A7C15;
  return static_cast<u64>(product) ^ static_cast<u64>(product >> 64);
}

LEXROW_HOST_DEVICE inline u64 hash_value(u64 hash, const Column& column, u64 row) {
  if (column.is_null(row)) return mix(hash, hash >> 32);
  if (!column.is_text) return mix(hash, column.number_key(row));
  const jobs::Word word = column.values[column.entry(row)];
  hash = mix(hash, word.size);
  u64 at = 0;
  for (; at + 8 < word.size; at += 8) {  // With a known size, a chunk is one load.
    hash = mix(hash, jobs::chunk_at({word.bytes + at, 8}, 0, word.bytes + at + 8));
  }
  return mix(hash, jobs::chunk_at(word, at, column.values.end()));
}

/// A slot is 0, or holds the top of a row's hash above the row's number plus 1.
struct RowSet {
  static constexpr u64 row_mask = (u64{1} << 40) - 1;

  Rows table;
  u64* slots;
  u64 slot_mask;
  u64 seed;

  [[nodiscard]] LEXROW_HOST_DEVICE u64 hash(const Rows& rows, u64 i) const {
    u64 sum = hash_value(seed, rows.first, i);
    for (u64 c = 0; c < rows.later_count; ++c) sum = hash_value(sum, rows.later[c], i);
    return mix(sum, 0);
  }

  /// Whether the set has row i of `rows`. With `Insert` that is the table, and a new row is added.
  template <bool Insert>
  [[nodiscard]] LEXROW_HOST_DEVICE bool probe(const Rows& rows, u64 i, u64 sum) const {
    for (u64 at = sum;; ++at) {
      u64* const slot = slots + (at & slot_mask);
      const u64 held = Insert ? claim(slot, (sum & ~row_mask) | (i + 1)) : *slot;
      if (held == 0) return false;
      if ((held ^ sum) <= row_mask && compare(table, (held & row_mask) - 1, rows, i) == 0) {
        return true;
      }
    }
  }

  /// Fills the slot if it is empty, and returns what it held. Reading first spares a frequent row's
  /// slot the atomic writes.
  static LEXROW_HOST_DEVICE u64 claim(u64* slot, u64 entry) {
#ifdef __CUDA_ARCH__
    const u64 held = *static_cast<volatile u64*>(slot);
    return held != 0 ? held : atomicCAS(reinterpret_cast<unsigned long long*>(slot), 0, entry);
#else
    u64 held = __atomic_load_n(slot, __ATOMIC_RELAXED);
    if (held != 0) return held;
    __atomic_compare_exchange_n(slot, &held, entry, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return held;
#endif
  }
};

/// A tile's rows are hashed before any is probed, so that a core's cache misses overlap.
template <bool Insert, class Primitives>
void probe_rows(const Primitives& run, const RowSet& set, const Rows& rows, u8* found) {
  constexpr u64 tile_size = Primitives::probe_tile_size;
  const auto probe_tile = [=] LEXROW_HOST_DEVICE(u64 tile) {
    const u64 first = tile * tile_size;
    const u64 count = rows.count - first < tile_size ? rows.count - first : tile_size;
    u64 sums[tile_size];
    for (u64 i = 0; i < count; ++i) {
      sums[i] = set.hash(rows, first + i);
#ifndef __CUDA_ARCH__
      __builtin_prefetch(set.slots + (sums[i] & set.slot_mask));
#endif
    }
    for (u64 i = 0; i < count; ++i) {
      const bool is_held = set.probe<Insert>(rows, first + i, sums[i]);
      if (!Insert) found[first + i] = is_held;
    }
  };
  run.for_each(divide_up(rows.count, tile_size), probe_tile, tile_size);
}

template <class Primitives>
void find_members(const Primitives& run, const jobs::MemberJob& job) {
  const ColumnTable table = open_table(run, job.table);
  const ColumnTable queries = open_table(run, job.queries);
  const auto buffer = run.scratch().template take<u64>(std::bit_ceil(2 * table.rows.count + 1));
  u64* const slots = buffer.data();
  run.for_each(buffer.size(), [=] LEXROW_HOST_DEVICE(u64 i) { slots[i] = 0; });

  const u64 seed = mix(std::chrono::steady_clock::now().time_since_epoch().count(), 0);
  const RowSet set{table.rows, slots, buffer.size() - 1, seed};
  probe_rows<true>(run, set, table.rows, nullptr);
  probe_rows<false>(run, set, queries.rows, job.found);
}

}  // namespace lexrow::columns
