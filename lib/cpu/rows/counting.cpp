#include "cpu/rows/counting.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/number_keys.hpp"
#include "cpu/rows/crew.hpp"
#include "cpu/rows/row.hpp"
#include "cpu/rows/tuning.hpp"

namespace lexrow::cpu::rows {
namespace {

using Codec = core::KeyCodec<u8>;
using Counts = std::array<u32, 256>;  // By value, not by key.

constexpr u64 longest_counted_row = ~u32{0};

/// Calls `put(place, column)` for each column in turn, with the next free place of its value.
template <class Put>
void distribute(const Row& row, Counts& next, const Put& put) {
  // A processor may hold loads back until it knows where every earlier store goes. So each step
  // has its loads first, and the stores that depend on them last.
  constexpr u64 step = 8;
  u64 column = 0;
  for (; column + step <= row.length; column += step) {
    std::array<u32, step> places;
    std::copy_n(row.input + column, step, places.begin());
    for (u32& place : places) place = next[place]++;
    for (u64 i = 0; i < step; ++i) put(places[i], column + i);
  }
  for (; column < row.length; ++column) put(next[row.input[column]]++, column);
}

/// `columns` takes the scattered writes, because it stays in the cache from one row to the next.
void write_order(const Row row, const Codec& codec, Counts next, u32* columns) {
  for (u32 key = 0, start = 0; key < next.size(); ++key) {
    start += std::exchange(next[codec.decode(key)], start);
  }
  distribute(row, next, [&](u32 place, u64 column) { columns[place] = column; });
  for (u64 i = 0; i < row.length; ++i) row.order.set(i, columns[i]);
}

void write_values(u8* to, const Codec& codec, const Counts& counts) {
  for (u32 key = 0; key < counts.size(); ++key) {
    const u8 value = codec.decode(key);
    to = std::fill_n(to, counts[value], value);
  }
}

void sort_row(const Row row, const Codec& codec, u32* columns) {
  Counts counts{};
  distribute(row, counts, [](u32 /*place*/, u64 /*column*/) {});
  if (row.order) write_order(row, codec, counts, columns);
  if (row.output) write_values(row.output, codec, counts);
}

}  // namespace

bool suits_counting(const core::RowJob& job, unsigned threads) {
  if (core::size_of(job.type) != 1 || job.offsets || job.kept < job.columns) return false;
  if (job.columns >= shortest_shared_row && job.rows * counting_gain < threads) return false;
  return job.columns >= (job.output ? shortest_counted_row : shortest_counted_order) &&
         job.columns <= longest_counted_row;
}

void sort_by_counting(const core::RowJob& job, const Workspace& workspace) {
  const Codec codec(job.type, job.descending, job.nan_first);
  const u64 spare = job.order ? job.columns : 1;
  const u64 rows_per_task = divide_up(counting_gain * smallest_task, job.columns);
  for_each_with_state(
      workspace, divide_up(job.rows, rows_per_task), spare * sizeof(u32),
      [&] { return workspace.scratch.take<u32>(spare); },
      [&](const core::Buffer<u32>& columns, u64 task) {
        const u64 end = std::min((task + 1) * rows_per_task, job.rows);
        for (u64 row = task * rows_per_task; row < end; ++row) {
          sort_row(row_of<u8>(job, row), codec, columns.data());
        }
      });
}

}  // namespace lexrow::cpu::rows
