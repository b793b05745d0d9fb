#include "cuda/staging.hpp"

#include <algorithm>

#include <lexrow/error.hpp>

#include "core/footprint.hpp"
#include "core/number_keys.hpp"

namespace lexrow::cuda {

u8* Staging::stage(const u8* data, u64 width, u64 rows, u64 pitch, u32 alignment, Use use) {
  const Area area{const_cast<u8*>(data), width, rows, pitch};
  if (data == nullptr) return nullptr;
  if (memory_ == Memory::device && reinterpret_cast<std::uintptr_t>(data) % alignment == 0) {
    return area.data;
  }
  // Never empty, since a null array would mean that the job has none.
  copies_.push_back({area, workspace_.take<u8>(std::max<u64>(area.bytes(), 1)), use});
  return copies_.back().buffer.data();
}

core::Indices Staging::stage(core::Indices indices, u64 count, Use use) {
  const u32 width = indices.width;
  return {stage(indices.data, width, count, width, width, use), width};
}

core::Indices Staging::stage_offsets(core::Indices offsets, u64 count) {
  return stage(offsets, count + 1, Use::read);
}

core::WordJob Staging::stage(core::WordJob job) {
  using Layout = core::Table::Layout;
  core::Table& table = job.table;
  if (memory_ == Memory::host && table.layout == Layout::strided && table.stride > table.width) {
    table.bytes = stage(table.bytes, table.width, table.count, table.stride, 1, Use::read);
    table.stride = table.width;
  } else if (memory_ == Memory::host) {
    const u64 first = table.fixed_width() ? 0 : table.offsets[0];
    table.bytes = stage(table.bytes + first, core::table_bytes(table), 1, 0, 1, Use::read) - first;
  }
  table.offsets = table.fixed_width() ? stage(table.offsets, table.count, Use::update)
                                      : stage_offsets(table.offsets, table.count);
  job.sorted = stage(job.sorted, table.count * table.width, 1, 0, 1, Use::write);
  job.order = stage(job.order, table.count, Use::write);
  job.first = stage(job.first, table.count, Use::write_distinct);
  job.counts = stage(job.counts, table.count, Use::write_distinct);
  return job;
}

core::RowJob Staging::stage(core::RowJob job, u64 first, u64 last) {
  const core::RowJob given = job;
  const u32 size = core::size_of(job.type);
  const bool in_place = job.output == job.input;
  const Use use = in_place ? Use::update : Use::read;
  if (job.offsets) {
    job.input =
        stage(job.input + first * size, (last - first) * size, 1, 0, size, use) - first * size;
    job.order = stage(job.order + first, last - first, Use::write) + -first;
  } else {
    job.input = stage(job.input, job.columns * size, job.rows, job.input_stride * size, size, use);
    job.order = stage(job.order, job.rows * job.kept, Use::write);
  }
  job.output = in_place ? const_cast<u8*>(job.input)
                        : stage(job.output, job.kept * size, job.rows, job.output_stride * size,
                                size, Use::write);
  if (job.input != given.input) job.input_stride = job.columns;
  if (job.output != given.output) job.output_stride = job.kept;
  return job;
}

void Staging::copy_in(Mover& mover) {
  for (; copied_in_ < copies_.size(); ++copied_in_) {
    const auto& [area, buffer, use] = copies_[copied_in_];
    if (use == Use::read || use == Use::update) mover.move(Direction::in, area, buffer.data());
  }
}

void Staging::copy_out(Mover& mover, u64 distinct) {
  for (auto& [area, buffer, use] : copies_) {
    if (use == Use::write_distinct) area.rows = distinct;
    try {
      if (use != Use::read) mover.move(Direction::out, area, buffer.data());
    } catch (const Error& error) {
      // Running out of memory promises that the data is whole, and it may be half written by now.
      throw Error(ErrorCode::device_failure, error.what());
    }
  }
}

}  // namespace lexrow::cuda
