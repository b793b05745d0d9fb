// Rows go to the engines in blocks. One that is too long for an engine goes by key range.
#include <algorithm>
#include <cstring>

#include "api/fleet/fleet.hpp"
#include "api/fleet/key_ranges.hpp"
#include "core/footprint.hpp"
#include "core/row_blocks.hpp"

namespace lexrow::api {
namespace {

constexpr u64 grain = 1 << 16;

/// Keeps a piece's columns within 32 bits.
constexpr u64 longest_piece = u64{1} << 31;

template <class Key>
struct RowItems {
  const u8* values;
  core::KeyCodec<Key> codec;
  bool folded;

  Key operator[](u64 i) const {
    Key bits;
    std::memcpy(&bits, values + i * sizeof(Key), sizeof(Key));
    return bits;
  }
  [[nodiscard]] Key key(u64 i) const {
    return folded ? codec.encode_folded((*this)[i]) : codec.encode((*this)[i]);
  }
  [[nodiscard]] int compare(u64 a, u64 b) const { return (key(a) > key(b)) - (key(a) < key(b)); }
  [[nodiscard]] static u64 weight(u64 /*i*/) { return 1; }
};

/// A single segment, as the one row of a matrix.
core::RowJob as_matrix(core::RowJob job) {
  if (!job.offsets) return job;
  const u64 first = job.offsets[0];
  job.columns = job.kept = job.input_stride = job.output_stride = job.offsets[1] - first;
  job.input += first * core::size_of(job.type);
  if (job.output != nullptr) job.output += first * core::size_of(job.type);
  job.order = job.order + first;
  job.offsets = {};
  return job;
}

/// Sorts a range whose values have been gathered, and writes its part of the row's outputs.
void sort_range(const core::RowJob& row, const KeyRange& range, const u8* gathered,
                core::Engine& engine, core::ThreadPool& pool, core::Scratch& scratch) {
  if (range.first_rank >= row.kept) return;
  const u64 first_byte = range.first_rank * core::size_of(row.type);
  core::RowJob piece = row;
  piece.columns = piece.input_stride = range.members.size();
  piece.kept = piece.output_stride = std::min(piece.columns, row.kept - range.first_rank);
  piece.input = gathered + first_byte;
  if (row.output != nullptr) piece.output += first_byte;
  const auto ranks = scratch.take<u32>(row.order ? piece.kept : 0);
  if (row.order) piece.order = {reinterpret_cast<u8*>(ranks.data()), sizeof(u32)};
  engine.sort_rows(piece);
  pool.for_ranges(ranks.size(), grain, [&](u64 begin, u64 end, unsigned /*thread*/) {
    for (u64 i = begin; i < end; ++i) row.order.set(range.first_rank + i, range.members[ranks[i]]);
  });
}

}  // namespace

void Fleet::sort_long_row(const core::RowJob& job, u64 limit) {
  core::with_key_type(job.type, [&]<class Key>(Key) {
    const RowItems<Key> row{job.input, {job.type, job.descending, job.nan_first}, bool{job.order}};
    // A piece is sorted out of place, which takes one more copy than a sort in place.
    const u64 per_value = core::row_footprint(job, longest_piece) / longest_piece + sizeof(Key);
    const KeyRanges pieces(row, job.columns, job.columns, workers_.size(),
                           std::min(limit / per_value, longest_piece), host_);

    const auto gathered = host_scratch_.take<Key>(job.columns);
    host_.pool.for_ranges(job.columns, grain, [&](u64 begin, u64 end, unsigned /*thread*/) {
      for (u64 i = begin; i < end; ++i) gathered[i] = row[pieces.members()[i]];
    });
    const auto* values = reinterpret_cast<const u8*>(gathered.data());
    try {
      deal(pieces.ranges().size(), [&](u64 piece, Worker& worker) {
        sort_range(job, pieces.ranges()[piece], values, *worker.engine, *worker.pool,
                   host_scratch_);
      });
    } catch (...) {
      // Half sorted in place, the row would hold some values twice and others not at all.
      if (job.output == job.input) std::memcpy(job.output, values, job.columns * sizeof(Key));
      throw;
    }
  });
}

void Fleet::sort_rows(const core::RowJob& job) {
  const u64 footprint = core::plan_blocks(job, ~u64{0}).front().footprint;
  const u64 limit = std::min(piece_limit(footprint), core::row_footprint(job, longest_piece));
  std::vector<core::RowBlock> blocks;
  for (const core::RowBlock& block :
       core::plan_blocks(job, divide_up(footprint, spread(footprint)), limit)) {
    if (block.rows == 1 && block.footprint > limit) {
      sort_long_row(as_matrix(core::slice(job, block)), limit);
    } else {
      blocks.push_back(block);  // Engines stream their blocks, so only each row has to fit.
    }
  }
  deal(blocks.size(), [&](u64 block, Worker& worker) {
    worker.engine->sort_rows(core::slice(job, blocks[block]));
  });
}

}  // namespace lexrow::api
