#include "cpu/rows/counting.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <utility>

#include "cpu/radix/distribute.hpp"
#include "cpu/rows/row.hpp"
#include "cpu/rows/tuning.hpp"
#include "cpu/team.hpp"
#include "jobs/number_keys.hpp"

namespace lexrow::cpu::rows {
namespace {

using Counts = std::array<u32, 256>;

constexpr u64 longest_row_of_bytes = ~u32{0};

/// Between the two passes over 16-bit keys, an item is a column above the high byte of its key.
constexpr u64 longest_row_of_pairs = 1 << 24;

/// Counts each byte of the row's `keys` apart, lowest first. Meanwhile it fetches the row's order,
/// which the last pass writes at random.
template <class Key>
std::array<Counts, sizeof(Key)> count_bytes(const Row row, const Key* keys) {
  constexpr u64 step = 8;
  std::array<Counts, sizeof(Key)> counts{};
  const auto add = [&](u64 key) {
    for (u64 byte = 0; byte < sizeof(Key); ++byte) ++counts[byte][key >> 8 * byte & 255];
  };
  const bool fetches_order = row.order && row.length <= longest_cached_order;
  u64 column = 0;
  for (; column + step <= row.length; column += step) {
    if (fetches_order) __builtin_prefetch((row.order + column).data);
    std::array<u32, step> some;  // Loads go before stores, as in `distribute`.
    std::copy_n(keys + column, step, some.begin());
    for (const u32 key : some) add(key);
  }
  for (; column < row.length; ++column) add(keys[column]);
  return counts;
}

/// The last pass. Its loop is compiled once for each width of index.
template <class Digit, class Column>
void write_order(const Row row, Counts& next, Digit digit, Column column) {
  const auto write = [&]<class Index>(Index) {
    distribute(row.length, next.data(), digit, [=](u64 i, u64 place) {
      jobs::Indices{row.order.data, sizeof(Index)}.set(place, column(i));
    });
  };
  row.order.width == 4 ? write(u32{}) : write(u64{});
}

void sort_bytes(const Row row, const jobs::KeyCodec<u8>& codec) {
  const Counts counts = count_bytes(row, row.input)[0];  // By value, not by key.
  if (row.order) {
    Counts next = counts;
    for (u32 key = 0, start = 0; key < next.size(); ++key) {
      start += std::exchange(next[codec.decode(key)], start);
    }
    write_order(row, next, [=](u64 i) { return row.input[i]; }, std::identity());
  }
  if (!row.output) return;
  u8* to = row.output;
  for (u32 key = 0; key < counts.size(); ++key) {
    const u8 value = codec.decode(key);
    to = std::fill_n(to, counts[value], value);
  }
}

/// By the low byte, then by the high one.
void argsort_pairs(const Row row, const jobs::KeyCodec<u16> codec, u16* keys, u32* items) {
  for (u64 i = 0; i < row.length; ++i) keys[i] = codec.encode_folded(row.bits_at<u16>(i));
  std::array<Counts, 2> next = count_bytes(row, keys);
  for (Counts& counts : next) std::exclusive_scan(counts.begin(), counts.end(), counts.begin(), 0U);
  distribute(
      row.length, next[0].data(), [=](u64 i) { return keys[i] & 255; },
      [=](u64 i, u64 place) { items[place] = i << 8 | keys[i] >> 8; });
  write_order(
      row, next[1], [=](u64 i) { return items[i] & 255; }, [=](u64 i) { return items[i] >> 8; });
  if (!row.output) return;
  for (u64 i = 0; i < row.length; ++i) row.write_value<u16>(i, row.order[i]);
}

void sort_rows_of_bytes(const jobs::RowJob& job, u64 rows_per_task,
                        const HostWorkspace& workspace) {
  const jobs::KeyCodec<u8> codec(job.type, job.descending, job.nan_first);
  workspace.pool.for_ranges(job.rows, rows_per_task, [&](u64 begin, u64 end, unsigned /*thread*/) {
    for (u64 row = begin; row < end; ++row) sort_bytes(row_of<u8>(job, row), codec);
  });
}

void argsort_rows_of_pairs(const jobs::RowJob& job, u64 rows_per_task,
                           const HostWorkspace& workspace) {
  const jobs::KeyCodec<u16> codec(job.type, job.descending, job.nan_first);
  base::Scratch& scratch = workspace.scratch;
  for_each_with_state(
      workspace, divide_up(job.rows, rows_per_task), job.columns * (sizeof(u16) + sizeof(u32)),
      [&] { return std::pair(scratch.take<u16>(job.columns), scratch.take<u32>(job.columns)); },
      [&](const auto& buffers, u64 task) {
        const auto& [keys, items] = buffers;
        const u64 end = std::min((task + 1) * rows_per_task, job.rows);
        for (u64 row = task * rows_per_task; row < end; ++row) {
          argsort_pairs(row_of<u16>(job, row), codec, keys.data(), items.data());
        }
      });
}

}  // namespace

bool suits_counting(const jobs::RowJob& job, unsigned threads) {
  const u64 size = jobs::size_of(job.type);
  if (size > 2 || job.offsets || job.kept < job.columns || !job.ranks.empty()) return false;
  if (job.columns >= shortest_shared_row && job.rows * counting_gain < threads * size) return false;
  if (size == 2) {
    return job.order && job.columns >= shortest_counted_pairs &&
           job.columns <= longest_row_of_pairs;
  }
  return job.columns >= (job.output ? shortest_counted_row : shortest_counted_order) &&
         job.columns <= longest_row_of_bytes;
}

void sort_by_counting(const jobs::RowJob& job, const HostWorkspace& workspace) {
  const u64 size = jobs::size_of(job.type);
  const u64 rows_per_task = divide_up(counting_gain / size * smallest_task, job.columns);
  (size == 1 ? sort_rows_of_bytes : argsort_rows_of_pairs)(job, rows_per_task, workspace);
}

}  // namespace lexrow::cpu::rows
