#pragma once

#include <span>

#include "jobs/indices.hpp"
#include "jobs/operation.hpp"

namespace lexrow::jobs {

/// A checked request to sort at least one row. The values may have any alignment.
///
/// Without `order` it is a value sort. With it, `output` is optional and gets the values in that
/// order. `output` may be `input` only in a value sort.
///
/// With `offsets` the rows are segments, none longer than `columns`. Unless the job is `padded`,
/// they lie at the same place in every array, `kept` is `columns`, and the strides mean nothing.
struct RowJob {
  /// Every byte of padding, in values and in an order.
  static constexpr int value_padding = 0;
  static constexpr int order_padding = 0xFF;

  static constexpr Split split = Split::by_rows;

  Type type = Type::float32;
  Memory memory = Memory::host;
  bool descending = false;
  bool nan_first = false;

  u64 rows = 0;
  u64 columns = 0;  ///< At least 1 in a matrix.
  u64 kept = 0;     ///< Columns of each output, at least 1, and the stride of `order`.

  const u8* input = nullptr;
  u64 input_stride = 0;  ///< In values.
  u8* output = nullptr;
  u64 output_stride = 0;
  Indices order{};

  Indices offsets{};
  OffsetRange range{};  ///< Of `offsets`.

  /// The outputs of segments are matrices of `kept` columns, with no gaps between rows.
  bool padded = false;

  /// In a value sort of a matrix, the `kept` places of each sorted row to write, if not its first.
  /// They are in host memory.
  std::span<const std::size_t> ranks{};

  [[nodiscard]] bool outputs_by_offsets() const { return offsets && !padded; }

  /// Fills the outputs of a `padded` job's row from `column` on, in host memory.
  void write_padding(u64 row, u64 column) const;

  /// The values that the rows hold.
  [[nodiscard]] u64 values() const { return offsets ? range.size() : rows * columns; }

  Operands operands();
  [[nodiscard]] Cost cost(InstructionSet set) const;
  [[nodiscard]] RowJob slice(u64 first, u64 count) const;
  void run(const cpu::HostWorkspace& workspace) const;
  void run(const cuda::Workspace& workspace) const;
};

}  // namespace lexrow::jobs
