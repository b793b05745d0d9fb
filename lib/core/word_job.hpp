#pragma once

#include <lexrow/array.hpp>

#include "core/basics.hpp"
#include "core/indices.hpp"

namespace lexrow::core {

struct Word {
  const u8* bytes;
  u64 size;
};

/// The three ways to find word i, behind one description.
struct Table {
  enum class Layout {
    strided,   ///< `width` bytes at `i * stride`.
    indirect,  ///< `width` bytes at `offsets[i]`.
    strings,   ///< From `offsets[i]` up to `offsets[i + 1] - terminator_size`.
  };

  Layout layout = Layout::strided;
  const u8* bytes = nullptr;
  u64 count = 0;
  u64 width = 0;
  u64 stride = 0;
  Indices offsets{};
  u64 offset_limit = 0;  ///< The largest offset that is valid.
  u64 terminator_size = 0;

  [[nodiscard]] LEXROW_HOST_DEVICE bool fixed_width() const { return layout != Layout::strings; }

  /// The bytes that a table of fixed-width words spans.
  [[nodiscard]] LEXROW_HOST_DEVICE u64 extent() const { return (count - 1) * stride + width; }

  LEXROW_HOST_DEVICE Word operator[](u64 i) const {
    if (layout == Layout::strided) return {bytes + i * stride, width};
    const u64 begin = offsets[i];
    if (layout == Layout::indirect) return {bytes + begin, width};
    return {bytes + begin, offsets[i + 1] - terminator_size - begin};
  }
};

/// A checked request to sort at least one word. Exactly one kind of output is set, except that an
/// indirect table has none: its own offsets are permuted.
///
/// Offsets in host memory are valid. The CUDA back end checks those in device memory.
struct WordJob {
  Table table{};
  Memory memory = Memory::host;
  bool descending = false;

  Indices order{};
  u8* sorted = nullptr;  ///< May be `table.bytes`.
  Indices first{};       ///< With `counts`.
  Indices counts{};
};

struct WordResult {
  u64 distinct = 0;  ///< Known only when the job asks for counts.
  unsigned rounds = 0;
};

}  // namespace lexrow::core
