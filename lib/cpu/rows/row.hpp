#pragma once

#include <cstring>

#include "core/row_job.hpp"

namespace lexrow::cpu::rows {

/// One row or segment of a job.
struct Row {
  const u8* input;
  u8* output;
  core::Indices order;
  u64 length;
  u64 kept;

  template <class Key>
  [[nodiscard]] Key bits_at(u64 column) const {
    Key bits;
    std::memcpy(&bits, input + column * sizeof(Key), sizeof(Key));
    return bits;
  }

  template <class Key>
  void write_value(u64 place, u64 column) const {
    std::memcpy(output + place * sizeof(Key), input + column * sizeof(Key), sizeof(Key));
  }
};

template <class Key>
Row row_of(const core::RowJob& job, u64 index) {
  const auto output = [&](u64 at) { return job.output ? job.output + at * sizeof(Key) : nullptr; };
  if (!job.offsets) {
    return {job.input + index * job.input_stride * sizeof(Key), output(index * job.output_stride),
            job.order + index * job.kept, job.columns, job.kept};
  }
  const u64 start = job.offsets[index];
  const u64 length = job.offsets[index + 1] - start;
  return {job.input + start * sizeof(Key), output(start), job.order + start, length, length};
}

}  // namespace lexrow::cpu::rows
