// Packs the fields of each row into one word, whose bytes order as the row does.
#pragma once

#include <algorithm>
#include <vector>

#include "columns/fields.hpp"

namespace lexrow::columns {

/// Appends bits to a key, from the highest down, and stores it in big-endian limbs.
class KeyWriter {
 public:
  LEXROW_HOST_DEVICE explicit KeyWriter(u64* key) : next_(key) {}

  /// `bits` is from 1 to 64.
  LEXROW_HOST_DEVICE void append(u64 value, u32 bits) {
    const u64 at_top = value << (64 - bits);
    limb_ |= at_top >> used_;
    used_ += bits;
    if (used_ < 64) return;
    *next_++ = swap_bytes(limb_);
    used_ -= 64;
    limb_ = used_ == 0 ? 0 : value << (64 - used_);
  }

  LEXROW_HOST_DEVICE void finish() {
    if (used_ > 0) *next_ = swap_bytes(limb_);
  }

 private:
  u64* next_;
  u64 limb_ = 0;
  u32 used_ = 0;
};

/// The first few are held by value, which a kernel reads faster than any memory.
struct Fields {
  static constexpr u64 few = 3;

  Field first[few];
  const Field* later = nullptr;
  u64 count = 0;

  /// Calls `append(value, bits)` for each part of the key of row i.
  template <class Append>
  LEXROW_HOST_DEVICE void encode(u64 i, u64 position, Append append) const {
    const auto encode_field = [&](const Field& field) {
      const bool is_null = field.has_null_bit && field.column.is_null(position);
      if (field.has_null_bit) append(is_null != field.column.nulls_first, 1);
      if (field.bits > 0) append(is_null ? 0 : field.value(i, position), field.bits);
    };
    encode_field(first[0]);  // Those past `count` have no bits.
    encode_field(first[1]);
    encode_field(first[2]);
    for (u64 f = few; f < count; ++f) encode_field(later[f - few]);
  }
};

struct Encoding {
  std::vector<IndexBuffer> ranks;
  Buffer<Field> later;
  Fields fields;
  u64 bits = 0;
};

template <class Primitives>
Encoding plan_encoding(const Primitives& run, const ColumnTable& table, const Rows& rows) {
  Encoding encoding{.ranks = std::vector<IndexBuffer>(table.columns.size())};
  std::vector<Field> fields;
  for (const Column& column : table.columns) {
    u64 distinct = 0;
    fields.push_back(column.is_text
                         ? text_field(run, column, rows, encoding.ranks[fields.size()], distinct)
                         : number_field(run, column, rows));
    encoding.bits += fields.back().bits + fields.back().has_null_bit;
    // Later columns matter only to rows that still tie.
    if (distinct == column.rows && !column.codes && !column.validity) break;
  }
  const u64 held = std::min<u64>(fields.size(), Fields::few);
  std::copy_n(fields.begin(), held, encoding.fields.first);
  encoding.later = run.upload(std::span<const Field>(fields).subspan(held));
  encoding.fields.later = encoding.later.data();
  encoding.fields.count = fields.size();
  return encoding;
}

struct RowKeys {
  Buffer<u64> limbs;
  jobs::Table words;
};

template <class Primitives>
RowKeys pack_keys(const Primitives& run, const Encoding& encoding, const Rows& rows) {
  const u64 bits = std::max<u64>(encoding.bits, 1);
  const u64 stride = divide_up(bits, 64);
  RowKeys keys{run.scratch().template take<u64>(rows.count * stride), {}};
  u64* const limbs = keys.limbs.data();
  keys.words = {.bytes = reinterpret_cast<const u8*>(limbs),
                .count = rows.count,
                .width = divide_up(bits, 8),
                .stride = stride * sizeof(u64)};

  const Fields fields = encoding.fields;
  const bool is_empty = encoding.bits == 0;
  const Indices list = rows.list;
  run.for_each(rows.count, [=] LEXROW_HOST_DEVICE(u64 i) {
    KeyWriter key(limbs + i * stride);
    fields.encode(i, list ? list[i] : i, [&](u64 value, u32 size) { key.append(value, size); });
    if (is_empty) key.append(0, 1);
    key.finish();
  });
  return keys;
}

/// For keys of at most as many bits as `Key` has.
template <class Key, class Primitives>
Buffer<Key> pack_numbers(const Primitives& run, const Encoding& encoding, const Rows& rows) {
  Buffer<Key> keys = run.scratch().template take<Key>(rows.count);
  Key* const numbers = keys.data();
  const Fields fields = encoding.fields;
  const Indices list = rows.list;
  run.for_each(rows.count, [=] LEXROW_HOST_DEVICE(u64 i) {
    u64 key = 0;
    fields.encode(i, list ? list[i] : i, [&](u64 value, u32 size) { key = key << size | value; });
    numbers[i] = key;
  });
  return keys;
}

}  // namespace lexrow::columns
