// A row that is too long for an engine goes by key range.
#include <algorithm>
#include <cstring>

#include "exec/fleet/fleet.hpp"
#include "exec/fleet/key_ranges.hpp"
#include "jobs/number_keys.hpp"

namespace lexrow::exec {
namespace {

constexpr u64 grain = 1 << 16;

/// Keeps a part's columns within 32 bits.
constexpr u64 longest_part = u64{1} << 31;

template <class Key>
struct RowItems {
  const u8* values;
  jobs::KeyCodec<Key> codec;
  bool folded;

  Key operator[](u64 i) const { return jobs::load<Key>(values, i); }
  [[nodiscard]] Key key(u64 i) const {
    return folded ? codec.encode_folded((*this)[i]) : codec.encode((*this)[i]);
  }
  [[nodiscard]] int compare(u64 a, u64 b) const { return (key(a) > key(b)) - (key(a) < key(b)); }
  [[nodiscard]] static u64 weight(u64 /*i*/) { return 1; }
};

/// A single segment, as the one row of a matrix.
jobs::RowJob as_matrix(jobs::RowJob job) {
  if (!job.offsets) return job;
  const u64 first = job.offsets[0];
  job.columns = job.kept = job.input_stride = job.output_stride = job.offsets[1] - first;
  job.input += first * jobs::size_of(job.type);
  if (job.output != nullptr) job.output += first * jobs::size_of(job.type);
  job.order = job.order + first;
  job.offsets = {};
  return job;
}

/// A part is sorted out of place, so it has an output even if the row is sorted in place.
u64 footprint_per_value(jobs::RowJob row) {
  row.columns = row.kept = longest_part;
  const u64 scratch = row.cost(InstructionSet::portable).gpu_scratch_bytes;
  return divide_up(scratch, longest_part) + 2 * jobs::size_of(row.type) + (row.order ? 4 : 0);
}

/// Sorts a range whose values have been gathered, and writes its part of the row's outputs.
void sort_range(const jobs::RowJob& row, const KeyRange& range, const u8* gathered,
                jobs::Engine& engine, base::ThreadPool& pool, base::Scratch& scratch) {
  if (range.first_rank >= row.kept) return;
  const u64 first_byte = range.first_rank * jobs::size_of(row.type);
  jobs::RowJob part = row;
  part.columns = part.input_stride = range.members.size();
  part.kept = part.output_stride = std::min(part.columns, row.kept - range.first_rank);
  part.input = gathered + first_byte;
  if (row.output != nullptr) part.output += first_byte;
  const auto ranks = scratch.take<u32>(row.order ? part.kept : 0);
  if (row.order) part.order = jobs::indices_at(ranks.data());
  jobs::JobOf job(part);
  engine.run(job);
  pool.for_ranges(ranks.size(), grain, [&](u64 begin, u64 end, unsigned /*thread*/) {
    for (u64 i = begin; i < end; ++i) row.order.set(range.first_rank + i, range.members[ranks[i]]);
  });
}

}  // namespace

void Fleet::sort_long_row(const jobs::RowJob& given, u64 parts, u64 limit) {
  // Cutting the row into key ranges would cost the host more than selecting from it does.
  const bool selects = given.padded || !given.ranks.empty() || given.kept <= given.columns / 8;
  if (selects) return given.run(host_);

  const jobs::RowJob job = as_matrix(given);
  jobs::with_key_type(job.type, [&]<class Key>(Key) {
    const RowItems<Key> row{job.input, {job.type, job.descending, job.nan_first}, bool{job.order}};
    const KeyRanges ranges(row, job.columns, job.columns, parts,
                           std::min(limit / footprint_per_value(job), longest_part), host_);

    const auto gathered = host_scratch_.take<Key>(job.columns);
    host_.pool.for_ranges(job.columns, grain, [&](u64 begin, u64 end, unsigned /*thread*/) {
      for (u64 i = begin; i < end; ++i) gathered[i] = row[ranges.members()[i]];
    });
    const auto* values = reinterpret_cast<const u8*>(gathered.data());
    try {
      deal(ranges.ranges().size(), [&](u64 part, Worker& worker) {
        sort_range(job, ranges.ranges()[part], values, *worker.engine, *worker.pool, host_scratch_);
      });
    } catch (...) {
      // Half sorted in place, the row would hold some values twice and others not at all.
      if (job.output == job.input) std::memcpy(job.output, values, job.columns * sizeof(Key));
      throw;
    }
  });
}

}  // namespace lexrow::exec
