// Merges the tables in pairs, pass after pass. Each thread finds where its part of the output
// starts in the two inputs by a binary search (Odeh et al., "Merge Path", 2012). Only the rows'
// numbers move.
#pragma once

#include <algorithm>
#include <bit>
#include <string>
#include <utility>
#include <vector>

#include "base/partition_point.hpp"
#include "columns/rows.hpp"

namespace lexrow::columns {

struct MergeInput {
  Rows rows;
  u64 first_number;
};

/// The rows of some neighbouring tables, in sorted order.
struct MergedRun {
  const MergeInput* tables;
  u64 table_count;
  u64 begin;  ///< Its first place in an array of numbers, and its lowest number.
  u64 size;
  Indices numbers;  ///< Null before the first pass, when each row is in its own place.

  LEXROW_HOST_DEVICE u64 operator[](u64 i) const {
    return numbers ? numbers[begin + i] : begin + i;
  }

  [[nodiscard]] LEXROW_HOST_DEVICE const MergeInput& table_of(u64 number) const {
    const MergeInput* table = tables;
    for (u64 count = table_count; count > 1; count -= count / 2) {
      if (table[count / 2].first_number <= number) table += count / 2;
    }
    return *table;
  }
};

/// Whether row i of the earlier run goes in front of row j of the later one.
LEXROW_HOST_DEVICE inline bool goes_first(const MergedRun& a, u64 i, const MergedRun& b, u64 j) {
  const MergeInput& x = a.table_of(a[i]);
  const MergeInput& y = b.table_of(b[j]);
  return compare(x.rows, a[i] - x.first_number, y.rows, b[j] - y.first_number) <= 0;
}

/// How many of the first `count` rows of the merge come from `a`.
LEXROW_HOST_DEVICE inline u64 merge_path(const MergedRun& a, const MergedRun& b, u64 count) {
  return base::partition_point(count > b.size ? count - b.size : 0, count < a.size ? count : a.size,
                               [&](u64 i) { return goes_first(a, i, b, count - 1 - i); });
}

template <class Primitives>
void merge_pair(const Primitives& run, const MergedRun& a, const MergedRun& b, Indices merged) {
  constexpr u64 tile_size = Primitives::merge_tile_size;
  const u64 total = a.size + b.size;
  const auto merge_tile = [=] LEXROW_HOST_DEVICE(u64 tile) {
    u64 place = tile * tile_size;
    const u64 end = place + tile_size < total ? place + tile_size : total;
    for (u64 i = merge_path(a, b, place); place < end; ++place) {
      const u64 j = place - i;
      const bool from_a = j == b.size || (i < a.size && goes_first(a, i, b, j));
      merged.set(a.begin + place, from_a ? a[i] : b[j]);
      i += from_a;
    }
  };
  run.for_each(divide_up(total, tile_size), merge_tile, tile_size);
}

template <class Primitives>
void perform(const Primitives& run, Tables tables, const jobs::MergeTask& task) {
  std::vector<MergeInput> inputs;
  std::vector<u64> starts{0};
  for (const ColumnTable& table : tables) {
    const Rows& rows = table.rows;
    if (const u64 fault = first_out_of_order(run, rows); fault < rows.count) {
      reject("table " + std::to_string(inputs.size()) + " is not sorted: row " +
             std::to_string(fault) + " belongs in front of the one before it");
    }
    inputs.push_back({rows, starts.back()});
    starts.push_back(starts.back() + rows.count);
  }
  const Buffer<MergeInput> uploaded = run.upload(std::span<const MergeInput>(inputs));

  // The passes alternate between two arrays, and the last one writes the caller's.
  const u64 count = inputs.size();
  const u64 passes = std::max<u64>(std::bit_width(count - 1), 1);
  const auto spare = run.scratch().template take<u8>(passes > 1 ? task.rows * task.order.width : 0);
  Indices from;
  for (u64 pass = 0; pass < passes; ++pass) {
    const Indices to =
        (passes - pass) % 2 == 1 ? task.order : Indices{spare.data(), task.order.width};
    const u64 width = u64{1} << pass;
    const auto run_from = [&](u64 table) {
      const u64 first = std::min(table, count);
      const u64 last = std::min(table + width, count);
      return MergedRun{uploaded.data() + first, last - first, starts[first],
                       starts[last] - starts[first], from};
    };
    for (u64 table = 0; table < count; table += 2 * width) {
      merge_pair(run, run_from(table), run_from(table + width), to);
    }
    from = to;
  }
}

}  // namespace lexrow::columns
