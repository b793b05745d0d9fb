// Segments are binned by length, and each bin goes the same way as a matrix.
#include <algorithm>

#include "cuda/rows/segments.hpp"
#include "cuda/rows/select/plan.hpp"
#include "cuda/rows/tuning.hpp"
#include "jobs/row_job.hpp"

namespace lexrow::cuda {
namespace {

/// Sorts the listed segments, or if there is no list, those of up to `columns` values.
void sort_bin(Batch batch, const Bin& bin, const Workspace& workspace) {
  batch.segments = bin.segments;
  batch.rows = bin.count;
  batch.columns = std::min(bin.columns, batch.columns);
  batch.kept = std::min(batch.kept, batch.columns);
  if (!batch.output.by_offsets) batch.output.numbers = bin.segments;
  if (batch.columns > 0) write_top(batch, workspace);
}

void sort_segments(const Batch& batch, const Workspace& workspace) {
  if (batch.columns > tuning::unbinned_segment) {
    const Bins bins =
        bin_segments(batch.offsets, batch.rows, tuning::unbinned_segment + 1, workspace);
    // The longest go first: only they can run out of scratch, and then nothing has been written.
    for (auto bin = bins.bins.rbegin(); bin != bins.bins.rend(); ++bin)
      sort_bin(batch, *bin, workspace);
  }
  sort_bin(batch, {nullptr, batch.rows, tuning::unbinned_segment}, workspace);
}

/// Fills the outputs with what a segment of fewer than `kept` values leaves in them.
void write_padding(const jobs::RowJob& job, const Workspace& workspace) {
  const auto fill = [&](u8* data, u64 bytes, int byte) {
    if (data) check(cudaMemsetAsync(data, byte, job.rows * job.kept * bytes, workspace.stream));
  };
  fill(job.output, jobs::size_of(job.type), jobs::RowJob::value_padding);
  fill(job.order.data, job.order.width, jobs::RowJob::order_padding);
}

/// Every array of the job is in device memory and aligned. Only segments wait for the stream.
void sort_rows(const jobs::RowJob& job, const Workspace& workspace) {
  const bool segmented = static_cast<bool>(job.offsets);
  const Batch batch{
      .type = job.type,
      .descending = job.descending,
      .nan_first = job.nan_first,
      .rows = job.rows,
      .columns = job.columns,
      .kept = job.kept,
      .offsets = job.offsets,
      .input = {const_cast<u8*>(job.input), job.input_stride, {}, 0, segmented},
      .output = {job.output, job.output_stride, job.order, job.kept, job.outputs_by_offsets()}};
  if (!job.ranks.empty()) return write_ranks(batch, job.ranks, workspace);
  if (!segmented) return write_top(batch, workspace);
  if (job.padded) write_padding(job, workspace);
  sort_segments(batch, workspace);
}

}  // namespace
}  // namespace lexrow::cuda

void lexrow::jobs::RowJob::run(const cuda::Workspace& workspace) const {
  cuda::sort_rows(*this, workspace);
}
