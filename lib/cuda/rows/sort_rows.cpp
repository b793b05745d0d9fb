// A row that fits a block is sorted in registers. A longer one is sorted in pieces, which are then
// merged. Segments are binned by length, and each bin goes the same way as a matrix.
#include "cuda/rows/sort_rows.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include <lexrow/error.hpp>

#include "core/number_keys.hpp"
#include "cuda/rows/kernels.hpp"
#include "cuda/rows/segments.hpp"

namespace lexrow::cuda {
namespace {

Batch slice(Batch batch, u64 first, u64 rows) {
  batch.rows = std::min(rows, batch.rows - first);
  if (batch.segments != nullptr) {
    batch.segments += first;
    return batch;
  }
  for (Arrays* arrays : {&batch.input, &batch.output}) {
    if (arrays->values) arrays->values += first * arrays->values_stride * core::size_of(batch.type);
    arrays->order = arrays->order + first * arrays->order_stride;
  }
  return batch;
}

/// Scratch for sorted runs between two merges.
template <class Key>
class Runs {
 public:
  Runs(u64 rows, u64 stride, bool indexed, const Workspace& workspace)
      : stride_(stride),
        values_(workspace.take<u8>(rows * stride * sizeof(Key))),
        order_(workspace.take<u8>(indexed ? rows * stride * sizeof(u32) : 0)) {}

  [[nodiscard]] Arrays arrays() const {
    return {values_.data(), stride_, {order_.data(), sizeof(u32)}, stride_};
  }

 private:
  u64 stride_;
  Buffer<u8> values_;
  Buffer<u8> order_;
};

template <class Key>
void sort_long_rows(const Batch& all, u32 longest_piece, u32 parts, const Workspace& workspace) {
  if (all.indexed() && all.columns > std::numeric_limits<u32>::max()) {
    throw Error(ErrorCode::out_of_memory, "one GPU argsorts rows of fewer than 2^32 values");
  }
  // Equal pieces, a power of two of them, fill every merge.
  const u64 pieces = std::bit_ceil(divide_up(all.columns, longest_piece));
  const Shape shape = shape_for(divide_up(all.columns, pieces), parts, false);
  const u32 piece_size = shape.lanes * shape.items;

  const u64 stride = round_up(all.columns, 4);
  const u64 row_bytes = 2 * stride * (sizeof(Key) + (all.indexed() ? sizeof(u32) : 0));
  const u64 fitting =
      std::min(tuning::merge_batch / stride, workspace.scratch.available() / row_bytes);
  const u64 rows = std::clamp<u64>(fitting, 1, all.rows);
  const Runs<Key> even(rows, stride, all.indexed(), workspace);
  const Runs<Key> odd(pieces > 2 ? rows : 0, stride, all.indexed(), workspace);

  for (u64 first = 0; first < all.rows; first += rows) {
    const Batch batch = slice(all, first, rows);
    Arrays from = even.arrays();
    Arrays to = odd.arrays();
    RowKernels<Key>::sort_pieces(batch, piece_size, shape, from, workspace);
    for (u64 run = piece_size; run < batch.columns; run *= 2, std::swap(from, to)) {
      const bool last = 2 * run >= batch.columns;
      RowKernels<Key>::merge_runs(batch, run, from, last ? batch.output : to, workspace);
    }
  }
}

void sort_batch(const Batch& batch, const Workspace& workspace) {
  core::with_key_type(batch.type, [&]<class Key>(Key) {
    const u32 parts = item_parts(sizeof(Key), batch.indexed() ? piece_index_bytes : 0);
    const u32 longest = longest_piece(parts, workspace.shared_bytes);
    if (batch.columns > longest) return sort_long_rows<Key>(batch, longest, parts, workspace);
    const bool dense = !batch.offsets && batch.input.values_stride == batch.columns;
    const Shape shape = shape_for(batch.columns, parts, dense);
    RowKernels<Key>::sort_pieces(batch, shape.lanes * shape.items, shape, batch.output, workspace);
  });
}

void sort_binned_segments(Batch batch, const Workspace& workspace) {
  const u64 longest = batch.columns;
  const Bins bins =
      bin_segments(batch.offsets, batch.rows, tuning::unbinned_segment + 1, workspace);
  // The longest go first: only they can run out of scratch, and then nothing has been written.
  for (auto bin = bins.bins.rbegin(); bin != bins.bins.rend(); ++bin) {
    batch.segments = bin->segments;
    batch.rows = bin->count;
    batch.columns = batch.kept = std::min(bin->columns, longest);
    sort_batch(batch, workspace);
  }
}

void sort_segments(Batch batch, const Workspace& workspace) {
  if (batch.columns > tuning::unbinned_segment) sort_binned_segments(batch, workspace);
  batch.columns = batch.kept = std::min(batch.columns, tuning::unbinned_segment);
  if (batch.columns > 0) sort_batch(batch, workspace);
}

}  // namespace

OffsetRange check_segments(const core::RowJob& job, const Workspace& workspace) {
  const OffsetRange range = check_rising(job.offsets, job.rows, 0, job.offset_limit, workspace);
  if (range.largest_gap <= job.length_limit) return range;
  throw Error(ErrorCode::index_too_small,
              "the type of `order` cannot index the longest segment: use 64-bit integers");
}

void sort_rows(const core::RowJob& job, const Workspace& workspace) {
  const bool segmented = static_cast<bool>(job.offsets);
  const Batch batch{.type = job.type,
                    .descending = job.descending,
                    .nan_first = job.nan_first,
                    .rows = job.rows,
                    .columns = job.columns,
                    .kept = job.kept,
                    .offsets = job.offsets,
                    .input = {const_cast<u8*>(job.input), job.input_stride, {}, 0, segmented},
                    .output = {job.output, job.output_stride, job.order, job.kept, segmented}};
  segmented ? sort_segments(batch, workspace) : sort_batch(batch, workspace);
}

}  // namespace lexrow::cuda
