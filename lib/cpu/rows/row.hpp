#pragma once

#include "core/row_job.hpp"

namespace lexrow::cpu::rows {

/// One row or segment of a job.
struct Row {
  const u8* input;
  u8* output;
  core::Indices order;
  u64 length;
  u64 kept;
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
