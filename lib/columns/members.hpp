// Membership needs no order, so the table's distinct rows go into a hash set with linear probing.
// The hash is seeded anew in each call: no input is slow every time, and no answer depends on it.
#pragma once

#include <algorithm>
#include <bit>
#include <chrono>

#include "columns/rows.hpp"

namespace lexrow::columns {

/// Folds a 128-bit product, so that every bit of the result depends on all of the factor. GCC would
/// pass one product with both halves through memory.
LEXROW_HOST_DEVICE inline u64 mix(u64 hash, u64 value) {
  constexpr u64 golden_ratio = 0x9E3779B97F4A7C15;
  const u64 factor = hash ^ value;
  return factor * golden_ratio ^ static_cast<u64>(__uint128_t{factor} * golden_ratio >> 64);
}

LEXROW_HOST_DEVICE inline u64 hash_value(u64 hash, const Column& column, u64 row) {
  if (column.is_null(row)) return mix(hash, hash >> 32);
  if (!column.is_text) return mix(mix(hash, column.number_key(row)), 0);
  const jobs::Word word = column.values[column.entry(row)];
  u64 at = 0;
  for (; at + 8 < word.size; at += 8) {  // With a known size, a chunk is one load.
    hash = mix(hash, jobs::chunk_at({word.bytes + at, 8}, 0, word.bytes + at + 8));
  }
  return mix(mix(hash, jobs::chunk_at(word, at, column.values.end())), word.size);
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
    return sum;
  }

  /// Whether the set has row i of `rows`. With `insert` that is the table, and a new row is added.
  [[nodiscard]] LEXROW_HOST_DEVICE bool probe(const Rows& rows, u64 i, u64 sum, bool insert) const {
    for (u64 at = sum;; ++at) {
      u64* const slot = slots + (at & slot_mask);
      const u64 held = insert ? claim(slot, (sum & ~row_mask) | (i + 1)) : *slot;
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

inline bool is_plain_strings(const Rows& rows) {
  const Column& column = rows.first;
  return rows.later_count == 0 && !column.values.fixed_width() && !column.codes && !column.validity;
}

/// With `Plain`, restating what `is_plain_strings` has checked lets the compiler drop those tests.
template <bool Plain>
LEXROW_HOST_DEVICE Rows restated(Rows rows) {
  if constexpr (Plain) {
    rows.later_count = 0;
    rows.first.is_text = true;
    rows.first.codes = rows.first.validity = nullptr;
    rows.first.values.layout = jobs::Table::Layout::strings;
  }
  return rows;
}

/// Inserts the rows, or with `found` looks them up. A tile's rows are hashed before any is probed,
/// so that a core's cache misses overlap.
template <bool Plain, class Primitives>
void probe_rows(const Primitives& run, const RowSet& given_set, const Rows& given, u8* found) {
  constexpr u64 tile_size = Primitives::probe_tile_size;
  const auto probe_tile = [=] LEXROW_HOST_DEVICE(u64 tile) {
    const Rows rows = restated<Plain>(given);
    const RowSet set{restated<Plain>(given_set.table), given_set.slots, given_set.slot_mask,
                     given_set.seed};
    const u64 first = tile * tile_size;
    const u64 count = rows.count - first < tile_size ? rows.count - first : tile_size;
    u64 sums[tile_size] = {};
    for (u64 i = 0; i < count; ++i) {
      sums[i] = set.hash(rows, first + i);
#ifndef __CUDA_ARCH__
      if (Plain) __builtin_prefetch(rows.first.values[first + i].bytes + 4096);
      __builtin_prefetch(set.slots + (sums[i] & set.slot_mask));
#endif
    }
    for (u64 i = 0; i < count; ++i) {
      const bool is_held = set.probe(rows, first + i, sums[i], found == nullptr);
      if (found != nullptr) found[first + i] = is_held;
    }
  };
  run.for_each(divide_up(given.count, tile_size), probe_tile, tile_size);
}

template <class Primitives>
void perform(const Primitives& run, Tables tables, const jobs::MemberTask& task) {
  const ColumnTable& table = tables.front();
  const ColumnTable& queries = tables.back();
  // In a sparse set most probes end at once, as a core foresees. That pays while it fits the cache.
  constexpr u64 most_sparse_slots = 1 << 16;
  const u64 rows = table.rows.count;
  const u64 size = std::max(2 * rows + 1, std::min(32 * rows, most_sparse_slots));
  const auto buffer = run.scratch().template take<u64>(std::bit_ceil(size));
  u64* const slots = buffer.data();
  run.for_each(buffer.size(), [=] LEXROW_HOST_DEVICE(u64 i) { slots[i] = 0; });

  const u64 seed = mix(std::chrono::steady_clock::now().time_since_epoch().count(), 0);
  const RowSet set{table.rows, slots, buffer.size() - 1, seed};
  const bool is_plain = is_plain_strings(table.rows) && is_plain_strings(queries.rows);
  const auto probe = is_plain ? probe_rows<true, Primitives> : probe_rows<false, Primitives>;
  probe(run, set, table.rows, nullptr);
  probe(run, set, queries.rows, task.found);
}

}  // namespace lexrow::columns
