// A binary search for each query, from bounds that are as narrow as the batch can pay for. They
// come from a directory on the top bits of the first column, or from the places of neighbouring
// queries.
#pragma once

#include <algorithm>
#include <bit>
#include <utility>

#include "columns/order.hpp"

namespace lexrow::columns {

/// Cuts the range of a table's prefixes into equal buckets, and knows where each starts.
struct Directory {
  /// 16 MB of entries, which stay in the L2 cache of a GPU.
  static constexpr u64 most_buckets = 1 << 22;

  u64 lowest = 0;
  u64 highest = 0;
  u32 shift = 0;
  Indices starts{};  ///< One more than there are buckets. Null if there is no directory.

  [[nodiscard]] LEXROW_HOST_DEVICE u64 bucket(u64 prefix) const {
    return ((prefix < lowest ? lowest : prefix > highest ? highest : prefix) - lowest) >> shift;
  }
};

/// One query's search. Its place is from `low` to `low + size`.
struct Probe {
  u64 query;  ///< Its position in the columns.
  u64 slot;   ///< Where its place is written.
  u64 prefix;
  u64 low;
  u64 size;

  [[nodiscard]] LEXROW_HOST_DEVICE u64 middle() const { return low + size / 2; }
};

/// One loop of searches. With a `gap`, the queries are listed in sorted order. Slot 0 of `places`
/// then holds the table's start, slot i + 1 is for query i, and the last slot holds the table's
/// end. The loop fills the slots at odd multiples of `gap`, each between two that are known.
struct Searcher {
  Rows table;
  Rows queries;
  Indices places;
  bool right = false;
  bool prefix_decides = false;  ///< Rows with the same prefix are equal.
  Directory directory{};
  u64 gap = 0;

  [[nodiscard]] u64 count() const {
    return gap == 0 ? queries.count : (queries.count / gap + 1) / 2;
  }

  /// Which of `queries` search i is for.
  [[nodiscard]] LEXROW_HOST_DEVICE u64 row_of(u64 i) const {
    return gap == 0 ? i : (2 * i + 1) * gap - 1;
  }

  [[nodiscard]] LEXROW_HOST_DEVICE Probe start(u64 i) const {
    const u64 query = queries[row_of(i)];
    return {query, gap == 0 ? i : row_of(i) + 1, queries.first.prefix(query), 0, table.count};
  }

  LEXROW_HOST_DEVICE void narrow(Probe& probe) const {
    if (gap > 0) {
      const u64 next = probe.slot + gap;
      probe.low = places[probe.slot - gap];
      probe.size = places[next > queries.count ? queries.count + 1 : next] - probe.low;
    } else if (directory.starts) {
      const u64 bucket = directory.bucket(probe.prefix);
      probe.low = directory.starts[bucket];
      probe.size = directory.starts[bucket + 1] - probe.low;
    }
  }

  /// Halves a probe whose size is not 0.
  LEXROW_HOST_DEVICE void step(Probe& probe) const {
    const u64 position = table[probe.middle()];
    const u64 prefix = table.first.prefix(position);
    // In arithmetic, since no processor foresees this choice.
    u64 passed = (prefix < probe.prefix) | (right & (prefix == probe.prefix));
    if (!prefix_decides && prefix == probe.prefix) {
      passed = compare(table, position, queries, probe.query) < (right ? 1 : 0);
    }
    probe.low += -passed & (probe.size / 2 + 1);
    probe.size = (probe.size - passed) / 2;
  }
};

/// Each level finds the start of every other bucket, between two that are known already.
template <class Primitives>
Directory build_directory(const Primitives& run, const Rows& table, u64 buckets, Indices starts) {
  const KeyRange ends = run.sum(2, [=] LEXROW_HOST_DEVICE(u64 end) {
    starts.set(end * buckets, end * table.count);
    return KeyRange::of(table.first.prefix(table[end * (table.count - 1)]));
  });
  const int spare_bits =
      static_cast<int>(std::bit_width(ends.highest - ends.lowest)) - std::countr_zero(buckets);
  const Directory directory{ends.lowest, ends.highest, static_cast<u32>(std::max(spare_bits, 0)),
                            starts};
  for (u64 gap = buckets / 2; gap > 0; gap /= 2) {
    run.for_each(buckets / (2 * gap), [=] LEXROW_HOST_DEVICE(u64 i) {
      const u64 bucket = (2 * i + 1) * gap;
      u64 low = starts[bucket - gap];
      for (u64 size = starts[bucket + gap] - low; size > 0;) {
        const u64 passed = directory.bucket(table.first.prefix(table[low + size / 2])) < bucket;
        low += -passed & (size / 2 + 1);
        size = (size - passed) / 2;
      }
      starts.set(bucket, low);
    });
  }
  return directory;
}

inline bool prefix_decides(const Rows& table, const Rows& queries) {
  const Column& a = table.first;
  const Column& b = queries.first;
  return table.later_count == 0 && !a.validity && !b.validity && a.values.fixed_width() &&
         b.values.fixed_width() && a.values.width == b.values.width && a.values.width <= 8;
}

/// In evenly spread keys, the directory leaves a query two or three cache misses.
template <class Primitives>
void search_by_directory(const Primitives& run, Searcher searcher) {
  constexpr u64 least_buckets = 256;
  constexpr u64 queries_per_bucket = 4;
  const u64 rows = searcher.table.count;
  const u64 buckets = std::bit_floor(
      std::min({searcher.queries.count / queries_per_bucket, rows / 2, Directory::most_buckets}));
  IndexBuffer starts;
  if (buckets >= least_buckets) {
    starts = {run.scratch(), buckets + 1, rows};
    searcher.directory = build_directory(run, searcher.table, buckets, starts);
  }
  look_up(searcher, run.workspace);
}

/// Sorts the queries, and searches for each only between two others. That is a merge, whose steps
/// do not depend on how the keys are spread.
template <class Primitives>
void search_in_order(const Primitives& run, Searcher searcher, const ColumnTable& queries) {
  const u64 rows = searcher.table.count;
  const u64 count = queries.rows.count;
  const IndexBuffer order_buffer(run.scratch(), count, count);
  order_rows(run, queries, queries.rows, order_buffer);
  const IndexBuffer slot_buffer(run.scratch(), count + 2, rows);
  const Indices order = searcher.queries.list = order_buffer;
  const Indices slots = slot_buffer;
  const Indices places = std::exchange(searcher.places, slots);

  run.for_each(2, [=] LEXROW_HOST_DEVICE(u64 end) { slots.set(end * (count + 1), end * rows); });
  for (searcher.gap = std::bit_floor(count); searcher.gap > 0; searcher.gap /= 2)
    look_up(searcher, run.workspace);
  run.for_each(count, [=] LEXROW_HOST_DEVICE(u64 i) { places.set(order[i], slots[i + 1]); });
}

/// After a search for the left side.
template <class Primitives>
void mark_found(const Primitives& run, const Searcher& searcher, u8* found) {
  const Rows table = searcher.table;
  const Rows queries = searcher.queries;
  const Indices places = searcher.places;
  run.for_each(queries.count, [=] LEXROW_HOST_DEVICE(u64 i) {
    found[i] = places[i] < table.count && compare(table, table[places[i]], queries, i) == 0;
  });
}

/// Each back end has its own loop of searches, `look_up(searcher, workspace)`.
template <class Primitives>
void perform(const Primitives& run, Tables tables, const jobs::SearchTask& task) {
  constexpr u64 most_rows_per_query = 64;
  const ColumnTable& table = tables.front();
  const ColumnTable& queries = tables.back();
  const u64 rows = table.rows.count;
  const IndexBuffer own_places(run.scratch(), task.places ? 0 : queries.rows.count, rows);
  const Searcher searcher{table.rows.listed(task.order, rows), queries.rows,
                          task.places ? task.places : Indices(own_places), task.right,
                          prefix_decides(table.rows, queries.rows)};
  // Longer keys are mostly text, which is too skewed for the directory.
  if (!searcher.prefix_decides && rows > Primitives::most_cached_rows &&
      queries.rows.count >= rows / most_rows_per_query) {
    search_in_order(run, searcher, queries);
  } else {
    search_by_directory(run, searcher);
  }
  if (task.found != nullptr) mark_found(run, searcher, task.found);
}

}  // namespace lexrow::columns
