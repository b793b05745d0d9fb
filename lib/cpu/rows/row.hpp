#pragma once

#include <algorithm>

#include "jobs/row_job.hpp"

namespace lexrow::cpu::rows {

/// One row or segment of a job.
struct Row {
  const u8* input;
  u8* output;
  jobs::Indices order;
  u64 length;
  u64 kept;

  template <class Key>
  [[nodiscard]] Key bits_at(u64 column) const {
    return jobs::load<Key>(input, column);
  }

  template <class Key>
  void write_value(u64 place, u64 column) const {
    jobs::store(output, place, bits_at<Key>(column));
  }
};

template <class Key>
Row row_of(const jobs::RowJob& job, u64 index) {
  const auto output = [&](u64 at) { return job.output ? job.output + at * sizeof(Key) : nullptr; };
  const u64 start = job.offsets ? job.offsets[index] : index * job.input_stride;
  const u64 length = job.offsets ? job.offsets[index + 1] - start : job.columns;
  const u8* const input = job.input + start * sizeof(Key);
  if (job.outputs_by_offsets()) return {input, output(start), job.order + start, length, length};
  return {input, output(index * job.output_stride), job.order + index * job.kept, length,
          job.padded ? std::min(job.kept, length) : job.kept};
}

}  // namespace lexrow::cpu::rows
