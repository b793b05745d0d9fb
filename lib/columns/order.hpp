// Orders rows by giving their keys to the word sorter.
#pragma once

#include <algorithm>
#include <cmath>

#include "base/sample.hpp"
#include "columns/row_keys.hpp"

namespace lexrow::columns {

/// Whether the table's own text can be sorted, with no keys in between.
inline bool is_plain_text(const ColumnTable& table, const Rows& rows) {
  const Column& column = table.columns.front();
  return table.columns.size() == 1 && column.is_text && !column.codes && !column.validity &&
         !rows.list;
}

/// The row sorter counts small integers, which is faster than sorting them as words.
template <class Key, class Primitives>
void order_small_keys(const Primitives& run, const Encoding& encoding, const Rows& rows,
                      Indices order) {
  const Buffer<Key> keys = pack_numbers<Key>(run, encoding, rows);
  sort_of(sizeof(Key) == 1 ? Type::uint8 : Type::uint16, keys.data(), rows.count, order)
      .run(run.workspace);
}

/// The order counts the rows of a list from 0.
template <class Primitives>
void order_rows(const Primitives& run, const ColumnTable& table, const Rows& rows, Indices order) {
  if (is_plain_text(table, rows)) {
    run.sort(jobs::WordJob{
        .table = rows.first.values, .descending = rows.first.descending, .order = order});
    return;
  }
  if (first_out_of_order(run, rows) == rows.count) {
    return run.for_each(rows.count, [=] LEXROW_HOST_DEVICE(u64 i) { order.set(i, i); });
  }
  Encoding encoding = plan_encoding(run, table, rows);
  if constexpr (Primitives::counts_small_keys) {
    if (encoding.bits <= 8) return order_small_keys<u8>(run, encoding, rows, order);
    if (encoding.bits <= 16) return order_small_keys<u16>(run, encoding, rows, order);
  }
  const RowKeys keys = pack_keys(run, encoding, rows);
  encoding = {};
  run.sort(jobs::WordJob{.table = keys.words, .order = order});
}

/// Writes the positions of the first `kept` of the rows in sorted order.
template <class Primitives>
void write_first(const Primitives& run, const ColumnTable& table, const Rows& rows, u64 kept,
                 Indices positions) {
  const IndexBuffer buffer(run.scratch(), rows.count, rows.count);
  const Indices order = buffer;
  const Indices list = rows.list;
  order_rows(run, table, rows, order);
  run.for_each(
      kept, [=] LEXROW_HOST_DEVICE(u64 i) { positions.set(i, list ? list[order[i]] : order[i]); });
}

/// Whether row i is the threshold row or sorts before it, given how the two compare. Ties go by
/// position, as in the stable order, so even equal rows are cut off.
LEXROW_HOST_DEVICE inline bool reaches(int order, u64 i, u64 threshold) {
  return order < 0 || (order == 0 && i <= threshold);
}

/// Chunk `number` of word i, which is 0 past the word's end.
template <class Primitives>
u64 fetch_chunk(const Primitives& run, const jobs::Table text, u64 i, u64 number) {
  return run.sum(1, [=] LEXROW_HOST_DEVICE(u64) {
    const jobs::Word word = text[i];
    return 8 * number < word.size ? jobs::chunk_at(word, 8 * number, text.end()) : u64{0};
  });
}

/// Lists the words that reach the threshold, as `Primitives::filter` does. Their first two chunks
/// rule out most, at less cost than a whole comparison. One chunk would not do for URLs or paths.
template <class Primitives>
u64 filter_text(const Primitives& run, const Column& column, u64 threshold, std::span<u64> found) {
  const jobs::Table text = column.values;
  const u8* const end = text.end();
  const int direction = column.descending ? -1 : 1;
  const u64 flip = column.descending ? ~u64{0} : 0;
  const u64 first_limit = fetch_chunk(run, text, threshold, 0) ^ flip;
  const u64 second_limit = fetch_chunk(run, text, threshold, 1) ^ flip;
  return run.filter(text.count, found, [=] LEXROW_HOST_DEVICE(u64 i) {
    const jobs::Word word = text[i];
#ifndef __CUDA_ARCH__
    __builtin_prefetch(word.bytes + 4096);  // A core does not look into the next page by itself.
#endif
    if (word.size >= 16) {
      const jobs::Word start{word.bytes, 16};  // With a known size, a chunk is one load.
      const u64 first = jobs::chunk_at(start, 0, word.bytes + 16) ^ flip;
      const u64 second = jobs::chunk_at(start, 8, word.bytes + 16) ^ flip;
      if (first > first_limit || (first == first_limit && second > second_limit)) return false;
    } else if ((jobs::chunk_at(word, 0, end) ^ flip) > first_limit) {
      return false;
    }
    return reaches(direction * compare_words(text, i, text, threshold), i, threshold);
  });
}

/// Selects the first `kept` rows in one pass. A sample gives a threshold row that somewhat more
/// than `kept` rows should reach, and only those are sorted. Returns false if `kept` is too large a
/// part of the table, or the sample has misled.
template <class Primitives>
bool select_first(const Primitives& run, const ColumnTable& table, u64 kept, Indices positions) {
  const Rows rows = table.rows;
  const base::Sample sample{static_cast<u64>(4 * std::sqrt(rows.count)), rows.count};
  const double expected = 1.0 * kept * sample.size / rows.count;
  const auto threshold_rank = static_cast<u64>(expected + 4 * std::sqrt(expected) + 8);
  if (threshold_rank >= sample.size / 4) return false;

  const IndexBuffer sampled(run.scratch(), sample.size, rows.count);
  const IndexBuffer lowest(run.scratch(), threshold_rank + 1, rows.count);
  const Indices sampled_rows = sampled;
  const Indices lowest_rows = lowest;
  run.for_each(sample.size, [=] LEXROW_HOST_DEVICE(u64 i) { sampled_rows.set(i, sample[i]); });
  write_first(run, table, rows.listed(sampled, sample.size), threshold_rank + 1, lowest);

  const u64 capacity = 3 * (threshold_rank + 1) * divide_up(rows.count, sample.size);
  const auto survivors = run.scratch().template take<u64>(capacity);
  const u64 threshold =
      run.sum(1, [=] LEXROW_HOST_DEVICE(u64) { return lowest_rows[threshold_rank]; });
  const auto row_survives = [=] LEXROW_HOST_DEVICE(u64 i) {
    return reaches(compare(rows, i, rows, threshold), i, threshold);
  };
  const u64 count = is_plain_text(table, rows)
                        ? filter_text(run, rows.first, threshold, survivors.span())
                        : run.filter(rows.count, survivors.span(), row_survives);
  if (count < kept || count > capacity) return false;
  write_first(run, table, rows.listed(jobs::indices_at(survivors.data()), count), kept, positions);
  return true;
}

template <class Primitives>
void perform(const Primitives& run, Tables tables, const jobs::OrderTask& task) {
  const ColumnTable& table = tables.front();
  if (task.kept == table.rows.count) return order_rows(run, table, table.rows, task.order);
  if (select_first(run, table, task.kept, task.order)) return;
  write_first(run, table, table.rows, task.kept, task.order);
}

}  // namespace lexrow::columns
