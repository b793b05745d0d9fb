#include <algorithm>
#include <string>

#include <lexrow/rows.hpp>

#include "api/checks.hpp"
#include "api/context_state.hpp"
#include "api/cost_model.hpp"
#include "core/number_keys.hpp"
#include "core/row_job.hpp"

namespace lexrow {
namespace {

using core::RowJob;
using detail::ContextState;

u64 stride_of(const Matrix& matrix) { return matrix.stride == 0 ? matrix.columns : matrix.stride; }

u64 extent_of(const Matrix& matrix, std::string_view name) {
  if (matrix.columns == 0) return 0;
  return api::checked_extent(matrix.rows, matrix.columns, stride_of(matrix), name);
}

api::Region region_of(const Matrix& matrix, std::string_view name) {
  return {matrix.values.data(), extent_of(matrix, name) * core::size_of(matrix.values.type()),
          name};
}

std::string shape(u64 rows, u64 columns) {
  return std::to_string(rows) + " x " + std::to_string(columns);
}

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

RowJob make_job(const Segments& segments, const RowOptions& options) {
  api::require(options.top == RowOptions{}.top, "`top` does not apply to segments");
  if (segments.count == 0) return {};
  const u64 entries = api::checked_extent(segments.count, 2, 1, "segments");
  return {.type = segments.values.type(),
          .memory = segments.memory,
          .descending = options.descending,
          .nan_first = options.nan_first,
          .rows = segments.count,
          .input = static_cast<const u8*>(segments.values.data()),
          .offsets = api::checked_input_indices(segments.offsets, entries, "offsets"),
          .offset_limit = std::min<u64>(segments.values.data() ? segments.values.size() : 0,
                                        api::largest_offset(segments.offsets.type())),
          .length_limit = ~u64{0}};
}

void add_output(RowJob& job, const Matrix& sorted) {
  api::require(sorted.values.type() == job.type, "`sorted` differs in type from the matrix");
  api::require(sorted.memory == job.memory, "`sorted` is not in the same memory as the matrix");
  if (sorted.rows != job.rows || sorted.columns != job.kept) {
    api::reject("`sorted` is " + shape(sorted.rows, sorted.columns) + " but must be " +
                shape(job.rows, job.kept));
  }
  api::require(stride_of(sorted) >= sorted.columns || sorted.rows <= 1,
               "the rows to be written overlap: the stride is less than the columns");
  job.output = api::checked_output(sorted.values, extent_of(sorted, "sorted"), "sorted");
  job.output_stride = stride_of(sorted);
}

api::Region add_order(RowJob& job, Array order) {
  const u64 size = api::checked_extent(job.rows, job.kept, job.kept, "order");
  job.order = api::checked_output_indices(order, size, std::max<u64>(job.columns, 1) - 1, "order");
  return {job.order.data, size * job.order.width, "order"};
}

void run(Context& context, const RowJob& job) {
  ContextState& state = ContextState::of(context);
  if (job.rows == 0 || (!job.offsets && job.kept == 0)) return;
  state.run(api::describe(job, state.options(), state.pool().size()),
            [&](core::Engine& engine) { engine.sort_rows(job); });
}

/// Checks segments in host memory against their offsets. `order` is null for a value sort.
void check_host_segments(Context& context, const RowJob& job, const Segments& segments,
                         const Array* order) {
  const u64 longest =
      api::check_rising(segments.offsets, job.rows, 0, ContextState::of(context).pool());
  const u64 end = job.offsets[job.rows];
  api::checked_input(segments.values, end, "values");
  if (order) api::checked_output_indices(*order, end, std::max<u64>(longest, 1) - 1, "order");
  api::check_disjoint({{job.input, end * core::size_of(job.type), "values"},
                       {job.offsets.data, (job.rows + 1) * job.offsets.width, "offsets"},
                       {job.order.data, end * job.order.width, "order"}});
}

}  // namespace

void sort_rows(Context& context, const Matrix& matrix, const RowOptions& options) {
  api::require(options.top >= matrix.columns,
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
  const bool in_place =
      job.output == job.input && job.output_stride == job.input_stride && job.kept == job.columns;
  if (!in_place) api::check_disjoint({region_of(matrix, "matrix"), region_of(sorted, "sorted")});
  run(context, job);
}

void argsort_rows(Context& context, const Matrix& matrix, Array order, const RowOptions& options) {
  RowJob job = make_job(matrix, options);
  api::check_disjoint({region_of(matrix, "matrix"), add_order(job, order)});
  run(context, job);
}

void argsort_rows(Context& context, const Matrix& matrix, Array order, const Matrix& sorted,
                  const RowOptions& options) {
  RowJob job = make_job(matrix, options);
  add_output(job, sorted);
  api::check_disjoint(
      {region_of(matrix, "matrix"), add_order(job, order), region_of(sorted, "sorted")});
  run(context, job);
}

void sort_segments(Context& context, const Segments& segments, const RowOptions& options) {
  RowJob job = make_job(segments, options);
  if (job.rows == 0) return;
  job.output = api::checked_output(segments.values, job.offset_limit > 0 ? 1 : 0, "values");
  if (job.memory == Memory::host) check_host_segments(context, job, segments, nullptr);
  if (job.input != nullptr || job.memory == Memory::device) run(context, job);
}

void argsort_segments(Context& context, const Segments& segments, Array order,
                      const RowOptions& options) {
  RowJob job = make_job(segments, options);
  if (job.rows == 0) return;
  job.offset_limit = std::min<u64>(job.offset_limit, order.data() ? order.size() : 0);
  job.order = api::checked_output_indices(order, job.offset_limit > 0 ? 1 : 0, 0, "order");
  job.length_limit = std::min(api::largest_index(order.type()), ~u64{0} - 1) + 1;
  if (job.memory == Memory::host) check_host_segments(context, job, segments, &order);
  if (job.order || job.memory == Memory::device) run(context, job);
}

}  // namespace lexrow
