#pragma once

#include "jobs/indices.hpp"
#include "jobs/operation.hpp"

namespace lexrow::jobs {

struct Word {
  const u8* bytes;
  u64 size;
};

/// The three ways to find word i, behind one description. Its offsets have been checked.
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
  OffsetRange range{};  ///< Of the offsets of strings.
  u64 terminator_size = 0;

  [[nodiscard]] LEXROW_HOST_DEVICE bool fixed_width() const { return layout != Layout::strings; }

  /// The bytes that a table of fixed-width words spans.
  [[nodiscard]] LEXROW_HOST_DEVICE u64 extent() const { return (count - 1) * stride + width; }

  /// Where the last word ends. Reading past a word is safe up to here.
  [[nodiscard]] LEXROW_HOST_DEVICE const u8* end() const {
    return bytes + (fixed_width() ? extent() : range.last);
  }

  /// The bytes of all words back to back, terminators included.
  [[nodiscard]] u64 size() const { return fixed_width() ? count * width : range.size(); }

  LEXROW_HOST_DEVICE Word operator[](u64 i) const {
    if (layout == Layout::strided) return {bytes + i * stride, width};
    const u64 begin = offsets[i];
    if (layout == Layout::indirect) return {bytes + begin, width};
    return {bytes + begin, offsets[i + 1] - terminator_size - begin};
  }

  Operand bytes_operand() {
    if (!fixed_width()) return Operand("bytes", Access::read, bytes, size()).from(range.first);
    if (layout == Layout::strided && stride >= width) {
      return Operand("bytes", Access::read, bytes, width).in_rows(count, stride);
    }
    return {"bytes", Access::read, bytes, count == 0 ? 0 : extent()};
  }

  Operand offsets_operand(Access access = Access::read) {
    return {"offsets", access, offsets, fixed_width() ? count : count + 1};
  }
};

}  // namespace lexrow::jobs
