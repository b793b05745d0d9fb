// A column of a table, and how its rows compare, on the host and on the device.
#pragma once

#include <cstring>

#include "jobs/number_keys.hpp"
#include "jobs/table.hpp"

namespace lexrow::jobs {

/// Entry i of an array of unsigned integers of `size` bytes.
LEXROW_HOST_DEVICE inline u64 load_unsigned(const u8* array, u64 size, u64 i) {
  switch (size) {
    case 1:
      return array[i];
    case 2:
      return load<u16>(array, i);
    case 4:
      return load<u32>(array, i);
    default:
      return load<u64>(array, i);
  }
}

/// The word's 8 bytes from `at` on as a big-endian number, padded with zeros. It may read past the
/// word, but not past `end`.
LEXROW_HOST_DEVICE inline u64 chunk_at(Word word, u64 at, const u8* end) {
  const u8* const bytes = word.bytes + at;
  const u64 size = word.size - at;
  bool whole = end - bytes >= 8;
#ifdef __CUDA_ARCH__
  whole = whole && reinterpret_cast<std::uintptr_t>(bytes) % 8 == 0;
#endif
  if (whole) {
    const u64 half_shift = 4 * (size < 8 ? size : 8);  // Shifting by 64 at once is undefined.
    const u64 padding = ~u64{0} >> half_shift >> half_shift;
    return swap_bytes(load<u64>(bytes, 0)) & ~padding;
  }
  u64 chunk = 0;
  for (u32 i = 0; i < 8 && i < size; ++i) chunk |= u64{bytes[i]} << 8 * (7 - i);
  return chunk;
}

LEXROW_HOST_DEVICE inline int three_way(u64 a, u64 b) { return (a > b) - (a < b); }

/// For a walk through a table, whose pages a core does not look ahead into by itself.
[[gnu::always_inline]] LEXROW_HOST_DEVICE inline void prefetch_ahead(
    [[maybe_unused]] const Table& table, [[maybe_unused]] u64 i) {
#ifndef __CUDA_ARCH__
  constexpr u64 ahead = 32;
  if (i + ahead < table.count) __builtin_prefetch(table[i + ahead].bytes);
#endif
}

/// -1 if word i of `a` comes before word j of `b`, 1 if after, and otherwise 0.
LEXROW_HOST_DEVICE inline int compare_words(const Table& a, u64 i, const Table& b, u64 j) {
  const Word x = a[i];
  const Word y = b[j];
  const u64 shared = x.size < y.size ? x.size : y.size;
  int order = 0;
#ifdef __CUDA_ARCH__
  for (u64 at = 0; order == 0 && at < shared; at += 8) {
    order = three_way(chunk_at(x, at, a.end()), chunk_at(y, at, b.end()));
  }
#else
  if (shared > 0) order = std::memcmp(x.bytes, y.bytes, shared);
#endif
  return order == 0 ? three_way(x.size, y.size) : (order > 0) - (order < 0);
}

/// Turns a number of any type into an unsigned key of the same order. Equal numbers get equal keys.
class NumberKeys {
 public:
  explicit NumberKeys(Type type = Type::uint64, bool descending = false, bool nan_first = false)
      : of_1_(type, descending, nan_first),
        of_2_(type, descending, nan_first),
        of_4_(type, descending, nan_first),
        of_8_(type, descending, nan_first) {}

  /// Of entry i of an array whose numbers have `size` bytes.
  LEXROW_HOST_DEVICE u64 operator()(const u8* array, u64 size, u64 i) const {
    switch (size) {
      case 1:
        return of_1_.encode(array[i]);
      case 2:
        return of_2_.encode_folded(load<u16>(array, i));
      case 4:
        return of_4_.encode_folded(load<u32>(array, i));
      default:
        return of_8_.encode_folded(load<u64>(array, i));
    }
  }

 private:
  KeyCodec<u8> of_1_;
  KeyCodec<u16> of_2_;
  KeyCodec<u32> of_4_;
  KeyCodec<u64> of_8_;
};

struct Column {
  u64 rows = 0;
  Table values{};  ///< Numbers are words of their size.
  bool is_text = false;
  Type type = Type::uint8;  ///< Of numbers.
  bool descending = false;
  bool nulls_first = false;
  NumberKeys number_keys{};  ///< They follow `descending`.

  const u8* codes = nullptr;  ///< If set, `values` is a dictionary.
  u32 code_bytes = 0;
  bool codes_are_checked = false;
  u64 code_limit = 0;  ///< Every valid code is below it.

  const u8* validity = nullptr;
  u32 first_bit = 0;

  [[nodiscard]] LEXROW_HOST_DEVICE bool is_null(u64 row) const {
    return validity != nullptr &&
           (validity[(first_bit + row) / 8] >> (first_bit + row) % 8 & 1) == 0;
  }

  /// Where the value of a row that is not null lies in `values`.
  [[nodiscard]] LEXROW_HOST_DEVICE u64 entry(u64 row) const {
    return codes == nullptr ? row : load_unsigned(codes, code_bytes, row);
  }

  [[nodiscard]] LEXROW_HOST_DEVICE u64 number_key(u64 row) const {
    return number_keys(values.bytes, values.width, entry(row));
  }

  /// 64 bits that never fall as the rows rise, though different rows may share them.
  [[nodiscard]] LEXROW_HOST_DEVICE u64 prefix(u64 row) const {
    if (is_null(row)) return nulls_first ? 0 : ~u64{0};
    if (!is_text) return number_key(row);
    const u64 chunk = chunk_at(values[entry(row)], 0, values.end());
    return descending ? ~chunk : chunk;
  }

  void declare(Operands& operands) {
    operands.push_back(
        is_text ? values.bytes_operand()
                : Operand("values", Access::read, values.bytes, values.count, values.width));
    operands.push_back(values.offsets_operand());
    operands.emplace_back("codes", Access::read, codes, rows, code_bytes);
    operands.emplace_back("validity", Access::read, validity, divide_up(first_bit + rows, 8));
  }
};

/// Negative if row i of `a` comes before row j of `b`, and 0 for a tie. The columns are of one
/// kind, and have the same flags.
LEXROW_HOST_DEVICE inline int compare(const Column& a, u64 i, const Column& b, u64 j) {
  if (const bool a_null = a.is_null(i), b_null = b.is_null(j); a_null || b_null) {
    return a.nulls_first ? b_null - a_null : a_null - b_null;
  }
  if (!a.is_text) return three_way(a.number_key(i), b.number_key(j));

  const int order = compare_words(a.values, a.entry(i), b.values, b.entry(j));
  return a.descending ? -order : order;
}

}  // namespace lexrow::jobs
