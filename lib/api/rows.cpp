#include <algorithm>
#include <string>

#include <lexrow/rows.hpp>

#include "api/checks.hpp"
#include "exec/context_state.hpp"
#include "exec/execute.hpp"
#include "jobs/row_job.hpp"

namespace lexrow {
namespace {

using jobs::RowJob;

u64 stride_of(const Matrix& matrix) { return matrix.stride == 0 ? matrix.columns : matrix.stride; }

u64 extent_of(const Matrix& matrix, std::string_view name) {
  if (matrix.columns == 0) return 0;
  return api::checked_extent(matrix.rows, matrix.columns, stride_of(matrix), name);
}

std::string shape(u64 rows, u64 columns) {
  return std::to_string(rows) + " x " + std::to_string(columns);
}

bool has_top(const RowOptions& options) { return options.top != RowOptions{}.top; }

RowJob make_job(const Matrix& matrix, const RowOptions& options) {
  return {.type = matrix.values.type(),
          .memory = matrix.memory,
          .descending = options.descending,
          .nan_first = options.nan_first,
          .rows = matrix.rows,
          .columns = matrix.columns,
          .kept = std::min(options.top, matrix.columns),
          .input = api::checked_input(matrix.values, extent_of(matrix, "matrix"), "matrix"),
          .input_stride = stride_of(matrix)};
}

RowJob make_job(Context& context, const Segments& segments, const RowOptions& options) {
  RowJob job{.type = segments.values.type(),
             .memory = segments.memory,
             .descending = options.descending,
             .nan_first = options.nan_first,
             .rows = segments.count,
             .padded = has_top(options)};
  if (segments.count == 0) return job;
  const u64 entries = api::checked_extent(segments.count, 2, 1, "segments");
  job.offsets = api::checked_input_indices(segments.offsets, entries, "offsets");
  job.range = exec::check_rising(context, job.memory, job.offsets, job.rows, 0,
                                 api::largest_offset(segments.offsets.type()));
  job.columns = job.range.largest_gap;
  job.kept = job.output_stride = job.padded ? options.top : job.columns;
  job.input = api::checked_input(segments.values, job.range.last, "values");
  return job;
}

void add_output(RowJob& job, const Matrix& output, std::string_view name = "sorted") {
  const auto refuse = [&](const std::string& why) { reject('`' + std::string(name) + "` " + why); };
  if (output.values.type() != job.type) refuse("differs in type from the matrix");
  if (output.memory != job.memory) refuse("is not in the same memory as the matrix");
  if (output.rows != job.rows || output.columns != job.kept) {
    refuse("is " + shape(output.rows, output.columns) + " but must be " +
           shape(job.rows, job.kept));
  }
  require(stride_of(output) >= output.columns || output.rows <= 1,
          "the rows to be written overlap: the stride is less than the columns");
  job.output = api::checked_output(output.values, extent_of(output, name), name);
  job.output_stride = stride_of(output);
}

/// The entries of an output that has no gaps between its rows.
u64 dense_size(const RowJob& job, std::string_view name) {
  if (job.rows == 0) return 0;
  return job.outputs_by_offsets() ? job.range.last
                                  : api::checked_extent(job.rows, job.kept, job.kept, name);
}

void add_output(RowJob& job, Array sorted) {
  const u64 size = dense_size(job, "sorted");
  require(size == 0 || sorted.type() == job.type, "`sorted` differs in type from the values");
  job.output = api::checked_output(sorted, size, "sorted");
}

void add_order(RowJob& job, Array order) {
  job.order = api::checked_order(order, dense_size(job, "order"), job.columns, "order");
}

void run(Context& context, const RowJob& job) {
  detail::ContextState::of(context);  // Even an empty call refuses a context that was moved from.
  if (job.rows > 0 && job.kept > 0) exec::execute(context, job);
}

}  // namespace

void sort_rows(Context& context, const Matrix& matrix, const RowOptions& options) {
  require(options.top >= matrix.columns,
          "`top` would drop values from a sort in place: pass a matrix to sort into");
  RowJob job = make_job(matrix, options);
  api::checked_output(matrix.values, extent_of(matrix, "matrix"), "matrix");
  add_output(job, matrix);
  run(context, job);
}

void sort_rows(Context& context, const Matrix& matrix, const Matrix& sorted,
               const RowOptions& options) {
  RowJob job = make_job(matrix, options);
  add_output(job, sorted);
  run(context, job);
}

void argsort_rows(Context& context, const Matrix& matrix, Array order, const RowOptions& options) {
  RowJob job = make_job(matrix, options);
  add_order(job, order);
  run(context, job);
}

void argsort_rows(Context& context, const Matrix& matrix, Array order, const Matrix& sorted,
                  const RowOptions& options) {
  RowJob job = make_job(matrix, options);
  add_output(job, sorted);
  add_order(job, order);
  run(context, job);
}

void select_rows(Context& context, const Matrix& matrix, std::span<const std::size_t> ranks,
                 const Matrix& selected, const RowOptions& options) {
  require(!has_top(options), "`top` does not apply to a selection of ranks");
  for (const std::size_t rank : ranks) {
    if (rank < matrix.columns) continue;
    reject("rank " + std::to_string(rank) + " is past the end of a row of " +
           std::to_string(matrix.columns) + " values");
  }
  RowJob job = make_job(matrix, options);
  job.ranks = ranks;
  job.kept = ranks.size();
  add_output(job, selected, "selected");
  run(context, job);
}

void sort_segments(Context& context, const Segments& segments, const RowOptions& options) {
  require(!has_top(options),
          "`top` would drop values from a sort in place: pass an array to sort into");
  RowJob job = make_job(context, segments, options);
  job.output = api::checked_output(segments.values, job.range.last, "values");
  run(context, job);
}

void sort_segments(Context& context, const Segments& segments, Array sorted,
                   const RowOptions& options) {
  RowJob job = make_job(context, segments, options);
  add_output(job, sorted);
  run(context, job);
}

void argsort_segments(Context& context, const Segments& segments, Array order,
                      const RowOptions& options) {
  RowJob job = make_job(context, segments, options);
  if (job.rows > 0) add_order(job, order);
  run(context, job);
}

void argsort_segments(Context& context, const Segments& segments, Array order, Array sorted,
                      const RowOptions& options) {
  RowJob job = make_job(context, segments, options);
  add_output(job, sorted);
  if (job.rows > 0) add_order(job, order);
  run(context, job);
}

}  // namespace lexrow
