#include "jobs/row_job.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "jobs/number_keys.hpp"

namespace lexrow::jobs {
namespace {

/// A block of any GPU sorts a row of this length without scratch.
constexpr u64 longest_short_row = 4096;

/// Both back ends select from rows that have more values than this for each that is kept.
constexpr u64 longest_sorted_per_kept = 12;

double cpu_seconds_per_byte(double columns, InstructionSet set) {
  const double slowness = set == InstructionSet::avx512 ? 1 : set == InstructionSet::avx2 ? 1.3 : 4;
  const double levels = std::log2(columns + 1);
  return (0.105 + 0.0045 * levels * levels * slowness) * nanosecond;
}

}  // namespace

Operands RowJob::operands() {
  const u32 size = size_of(type);
  const auto by_offsets = [&](std::string_view name, Access access, auto& data,
                              auto... item_bytes) {
    return Operand(name, access, data, values(), item_bytes...).from(range.first);
  };
  Operands all{
      offsets ? by_offsets("values", Access::read, input, size)
              : Operand("matrix", Access::read, input, columns, size).in_rows(rows, input_stride),
      {"offsets", Access::read, offsets, rows + 1},
      outputs_by_offsets() ? by_offsets("order", Access::write, order)
                           : Operand("order", Access::write, order, rows * kept)};
  const bool same_shape =
      offsets ? !padded : output_stride == input_stride && kept == columns && ranks.empty();
  if (output == input && same_shape && !order) {
    all.front().written_through(output, output_stride);
  } else if (outputs_by_offsets()) {
    all.push_back(by_offsets("sorted", Access::write, output, size));
  } else {
    all.push_back(
        Operand("sorted", Access::write, output, kept, size).in_rows(rows, output_stride));
  }
  return all;
}

void RowJob::write_padding(u64 row, u64 column) const {
  const auto fill = [&](u8* data, u64 bytes, int byte) {
    if (data) std::memset(data + (row * kept + column) * bytes, byte, (kept - column) * bytes);
  };
  fill(output, size_of(type), value_padding);
  fill(order.data, order.width, order_padding);
}

Cost RowJob::cost(InstructionSet set) const {
  const u64 size = size_of(type);
  // `top` reads every value, but sorts only the rows that are not much longer than it.
  const u64 sorted =
      ranks.empty() ? std::min(values(), rows * std::min(kept, columns) * longest_sorted_per_kept)
                    : values();
  const u64 typical = sorted / rows;
  Cost cost{
      .cpu_seconds = sorted * (size + (order ? 3.5 : 0)) * cpu_seconds_per_byte(typical, set) +
                     (values() - sorted) * size * cpu_seconds_per_byte(0, set),
      .gpu_scratch_bytes =
          (offsets ? rows * sizeof(u64) : 0) + (ranks.empty() ? 0 : values() * size)};
  if (typical > longest_short_row)
    cost.gpu_seconds = 100 * microsecond + 0.02 * nanosecond * sorted;
  if (columns > longest_short_row) {
    // Two buffers to merge between, in which a segment is padded by up to half, and their cuts.
    cost.gpu_scratch_bytes += 3 * sorted * (size + (order ? sizeof(u32) : 0)) + sorted / 4;
  }
  if ((order || sorted < values()) && columns >= std::numeric_limits<u32>::max())
    cost.gpu_scratch_bytes = Cost::too_large;
  return cost;
}

RowJob RowJob::slice(u64 first, u64 count) const {
  RowJob part = *this;
  part.rows = count;
  if (offsets) {
    part.offsets = offsets + first;
    part.range = {offsets[first], offsets[first + count]};
    part.columns = part.range.largest_gap = std::min(columns, part.range.size());
    if (!padded) {
      part.kept = part.columns;
      return part;
    }
  } else {
    part.input += first * input_stride * size_of(type);
  }
  if (output != nullptr) part.output += first * output_stride * size_of(type);
  part.order = order + first * kept;
  return part;
}

}  // namespace lexrow::jobs
