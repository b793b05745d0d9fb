#pragma once

#include <bit>

#include "base/basics.hpp"
#include "jobs/word_job.hpp"

namespace lexrow::cuda {

/// A table in device memory, with the bounds that loads must stay within.
struct Text {
  jobs::Table table{};
  const u8* begin = nullptr;
  const u8* end = nullptr;
  u64 longest = 0;
  u32 alignment = 1;  ///< Of the start of every word, up to 16.

  static Text of(const jobs::Table& table) {
    const u64 longest =
        table.fixed_width() ? table.width : table.range.largest_gap - table.terminator_size;
    const bool strided = table.layout == jobs::Table::Layout::strided;
    const u64 starts = strided ? reinterpret_cast<std::uintptr_t>(table.bytes) | table.stride : 1;
    return {table, table.bytes + table.range.first, table.end(), longest,
            1U << std::countr_zero(starts | 16)};
  }

  LEXROW_HOST_DEVICE jobs::Word operator[](u64 word) const { return table[word]; }
};

/// Which words a sort takes, in the order that equal words keep.
///
/// The sorts only ever ascend. Taking the words backwards and reversing the result gives a stable
/// descending sort.
struct WordList {
  u32 count = 0;
  bool backwards = false;
  const u32* list = nullptr;  ///< Null means every word.

  LEXROW_HOST_DEVICE u32 operator[](u32 i) const {
    if (list != nullptr) return list[i];
    return backwards ? count - 1 - i : i;
  }
};

}  // namespace lexrow::cuda
