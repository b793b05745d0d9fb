// The calls on rows and segments. Each takes an order to fill, or sorted values, or both.
#include <cstddef>
#include <optional>
#include <vector>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <lexrow/rows.hpp>

#include "python/bindings.hpp"

namespace lexrow::python {
namespace {

void sort_matrix(Context& context, const Matrix& matrix, const std::optional<Array>& order,
                 const std::optional<Matrix>& sorted, const RowOptions& options) {
  if (order && sorted) return argsort_rows(context, matrix, *order, *sorted, options);
  if (order) argsort_rows(context, matrix, *order, options);
  if (sorted) sort_rows(context, matrix, *sorted, options);
}

void sort_ragged(Context& context, const Segments& segments, const std::optional<Array>& order,
                 const std::optional<Array>& sorted, const RowOptions& options) {
  if (order && sorted) return argsort_segments(context, segments, *order, *sorted, options);
  if (order) argsort_segments(context, segments, *order, options);
  if (sorted) sort_segments(context, segments, *sorted, options);
}

void select_ranks(Context& context, const Matrix& matrix, const std::vector<std::size_t>& ranks,
                  const Matrix& selected, const RowOptions& options) {
  select_rows(context, matrix, ranks, selected, options);
}

}  // namespace

void bind_rows(nb::module_& module) {
  module.def("sort_rows", sort_matrix, WithoutGil());
  module.def("sort_segments", sort_ragged, WithoutGil());
  module.def("select_rows", select_ranks, WithoutGil());
}

}  // namespace lexrow::python
