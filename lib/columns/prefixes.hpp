// The rows that start with a prefix lie together in a sorted column. Two binary searches find them.
#pragma once

#include "base/partition_point.hpp"
#include "columns/rows.hpp"

namespace lexrow::columns {

/// As `compare`, but with the text of row i cut to the length of prefix j.
LEXROW_HOST_DEVICE inline int compare_start(const Column& text, u64 i, const Column& prefixes,
                                            u64 j) {
  if (text.is_null(i) || prefixes.is_null(j)) return compare(text, i, prefixes, j);
  const jobs::Word word = text.values[text.entry(i)];
  const u64 entry = prefixes.entry(j);
  const u64 length = prefixes.values[entry].size;
  jobs::Table start;
  start.bytes = word.bytes;
  start.count = 1;
  start.width = word.size < length ? word.size : length;
  const int order = compare_words(start, 0, prefixes.values, entry);
  return text.descending ? -order : order;
}

template <class Primitives>
void perform(const Primitives& run, Tables tables, const jobs::PrefixTask& task) {
  constexpr u64 rows_per_query = 32;
  const Column prefixes = tables.back().rows.first;
  const Column text = tables.front().rows.first;
  const Indices order = task.order;
  const Indices begins = task.begins;
  const Indices ends = task.ends;
  const auto find = [=] LEXROW_HOST_DEVICE(u64 j) {
    // Both searches start from the whole column, so the second finds its rows in the cache.
    for (int is_end = 0; is_end < 2; ++is_end) {
      const auto is_before = [&](u64 place) {
        return compare_start(text, order ? order[place] : place, prefixes, j) < is_end;
      };
      (is_end ? ends : begins).set(j, base::partition_point(0, text.rows, is_before));
    }
  };
  run.for_each(prefixes.rows, find, rows_per_query);
}

}  // namespace lexrow::columns
