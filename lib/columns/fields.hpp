// A field is a column's part of a row's key: as few bits as tell its values apart. A number loses
// the bits that do not vary, and text is replaced by its dense rank.
#pragma once

#include <bit>
#include <optional>
#include <type_traits>

#include "columns/rows.hpp"
#include "jobs/gather_job.hpp"
#include "jobs/word_job.hpp"

namespace lexrow::columns {

/// What a set of keys has in common.
template <class Key>
struct RangeOf {
  Key lowest = ~Key{0};
  Key highest = 0;
  Key ones = 0;   ///< The bits that are set in some key.
  Key zeros = 0;  ///< The bits that are clear in some key.
  bool has_nulls = false;

  static LEXROW_HOST_DEVICE RangeOf of(Key key) { return {key, key, key, ~key}; }

  LEXROW_HOST_DEVICE RangeOf operator+(const RangeOf& other) const {
    return {lowest < other.lowest ? lowest : other.lowest,
            highest > other.highest ? highest : other.highest, ones | other.ones,
            zeros | other.zeros, has_nulls || other.has_nulls};
  }
};

using KeyRange = RangeOf<u64>;

struct Field {
  Column column;
  Indices ranks{};
  bool ranks_by_row = false;  ///< They are those of the listed rows, not of the column's entries.
  u64 lowest = 0;
  u32 shift = 0;
  u32 bits = 0;
  bool has_null_bit = false;  ///< In front of the others.

  /// Of row i, which lies at `position` and is not null.
  [[nodiscard]] LEXROW_HOST_DEVICE u64 value(u64 i, u64 position) const {
    if (column.is_text) return ranks[ranks_by_row ? i : column.entry(position)];
    return (column.number_key(position) - lowest) >> shift;
  }
};

/// Of numbers that lie one after another. With no branch in the loop, its loads overlap.
template <class Key, class Primitives>
KeyRange plain_range(const Primitives& run, const Column& column) {
  const jobs::NumberKeys keys = column.number_keys;
  const u8* const numbers = column.values.bytes;
  using Range = RangeOf<std::conditional_t<sizeof(Key) == 8, u64, u32>>;
  const Range range = run.sum(column.rows, [=] LEXROW_HOST_DEVICE(u64 i) {
    return Range::of(keys(numbers, sizeof(Key), i));
  });
  return {range.lowest, range.highest, range.ones, range.zeros};
}

template <class Primitives>
KeyRange key_range(const Primitives& run, const Column& column, const Rows& rows) {
  const Indices list = rows.list;
  if (!list && !column.codes && !column.validity) {
    KeyRange range;
    jobs::with_key_type(column.type,
                        [&]<class Key>(Key) { range = plain_range<Key>(run, column); });
    return range;
  }
  return run.sum(rows.count, [=] LEXROW_HOST_DEVICE(u64 i) {
    const u64 position = list ? list[i] : i;
    if (column.is_null(position)) return KeyRange{.has_nulls = true};
    return KeyRange::of(column.number_key(position));
  });
}

template <class Primitives>
Field number_field(const Primitives& run, const Column& column, const Rows& rows) {
  const KeyRange range = key_range(run, column, rows);
  Field field{.column = column, .lowest = range.lowest, .has_null_bit = range.has_nulls};
  if (range.lowest < range.highest) {
    field.shift = std::countr_zero(range.ones & range.zeros);
    field.bits = std::bit_width((range.highest - range.lowest) >> field.shift);
  }
  return field;
}

/// Copies the text of the listed rows. A null row gets the first entry's, which nothing reads.
template <class Primitives>
jobs::Gathered gather_text(const Primitives& run, const Column& column, const Rows& rows) {
  const IndexBuffer buffer(run.scratch(), rows.count, column.values.count);
  const Indices entries = buffer;
  const Indices list = rows.list;
  const u64 size = run.sum(rows.count, [=] LEXROW_HOST_DEVICE(u64 i) {
    const u64 position = list ? list[i] : i;
    const u64 entry = column.codes && column.is_null(position) ? 0 : column.entry(position);
    entries.set(i, entry);
    return column.values[entry].size + column.values.terminator_size;
  });
  return {column.values, entries, rows.count, size, run.workspace};
}

/// The field keeps a pointer to `ranks`. `distinct` gets the number of values.
template <class Primitives>
Field text_field(const Primitives& run, const Column& column, const Rows& rows, IndexBuffer& ranks,
                 u64& distinct) {
  Field field{.column = column, .has_null_bit = column.validity != nullptr};
  if (column.values.count == 0) return field;  // Every row is null.

  // A few rows of a large column are ranked alone. Otherwise ranking every entry costs less.
  field.ranks_by_row = rows.count < column.values.count / 2;
  std::optional<jobs::Gathered> few;
  if (field.ranks_by_row) few.emplace(gather_text(run, column, rows));
  const jobs::Table& words = few ? few->table() : column.values;

  ranks = {run.scratch(), words.count, words.count};
  field.ranks = ranks;
  distinct = run.sort(jobs::WordJob{.table = words,
                                    .descending = column.descending,
                                    .output = jobs::WordJob::Output::ranks,
                                    .ranks = field.ranks})
                 .distinct;
  field.bits = std::bit_width(distinct - 1);
  return field;
}

}  // namespace lexrow::columns
