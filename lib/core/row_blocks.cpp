#include "core/row_blocks.hpp"

#include <algorithm>

#include "core/footprint.hpp"

namespace lexrow::core {

std::vector<RowBlock> plan_blocks(const RowJob& job, u64 target, u64 alone_above) {
  std::vector<RowBlock> blocks;
  if (!job.offsets) {
    const u64 each = row_footprint(job, job.columns);
    const u64 step = each > alone_above ? 1 : std::max<u64>(target / each, 1);
    for (u64 first = 0; first < job.rows; first += blocks.back().rows) {
      const u64 rows = std::min(step, job.rows - first);
      blocks.push_back({first, rows, rows * each});
    }
    return blocks;
  }
  bool closed = true;
  for (u64 row = 0; row < job.rows; ++row) {
    const u64 footprint = row_footprint(job, job.offsets[row + 1] - job.offsets[row]);
    const bool alone = footprint > alone_above;
    if (closed || alone || blocks.back().footprint + footprint > target) blocks.push_back({row});
    closed = alone;
    ++blocks.back().rows;
    blocks.back().footprint += footprint;
  }
  return blocks;
}

RowJob slice(RowJob job, const RowBlock& block) {
  job.rows = block.rows;
  if (job.offsets) {
    job.offsets = job.offsets + block.first;
    return job;
  }
  job.input += block.first * job.input_stride * size_of(job.type);
  if (job.output != nullptr) job.output += block.first * job.output_stride * size_of(job.type);
  job.order = job.order + block.first * job.kept;
  return job;
}

u64 value_count(const RowJob& job) {
  return job.offsets ? job.offsets[job.rows] - job.offsets[0] : job.rows * job.columns;
}

}  // namespace lexrow::core
