// Bounds on the device memory that a job in host memory takes: its copies and the scratch.
#pragma once

#include "core/number_keys.hpp"
#include "core/row_job.hpp"
#include "core/word_job.hpp"

namespace lexrow::core {

/// What any job takes besides its rows or words.
constexpr u64 fixed_footprint = 16 << 10;

constexpr u64 sorting_bytes_per_word = 40;

inline u64 row_footprint(const RowJob& job, u64 length) {
  constexpr u64 never_merged = 4096;  // On any GPU.
  const u64 size = size_of(job.type);
  const u64 copies = size + (job.output && job.output != job.input ? size : 0) + job.order.width;
  // Two buffers to merge between, in which a segment is padded by up to half.
  const u64 merging = length <= never_merged ? 0 : 3 * (size + (job.order ? sizeof(u32) : 0));
  return length * (copies + merging) + (job.offsets ? 2 * sizeof(u64) : 0);
}

/// The bytes of the table that go to the device.
inline u64 table_bytes(const Table& table) {
  if (table.layout == Table::Layout::strings) return table.offsets[table.count] - table.offsets[0];
  const bool packs = table.layout == Table::Layout::strided && table.stride > table.width;
  return packs ? table.count * table.width : table.extent();
}

inline u64 output_bytes_per_word(const WordJob& job) {
  return job.order.width + job.first.width + job.counts.width + (job.sorted ? job.table.width : 0);
}

inline u64 word_footprint(const WordJob& job) {
  const u64 per_word =
      sorting_bytes_per_word + job.table.offsets.width + output_bytes_per_word(job);
  return table_bytes(job.table) + job.table.count * per_word;
}

}  // namespace lexrow::core
