// The calls on rows and segments. Each overload gets a name of its own.
#include <cstddef>
#include <vector>

#include <nanobind/stl/vector.h>

#include <lexrow/rows.hpp>

#include "python/bindings.hpp"

namespace lexrow::python {
namespace {

template <class Input, class... Outputs>
using Call = void (*)(Context&, const Input&, Outputs..., const RowOptions&);

void select_ranks(Context& context, const Matrix& matrix, const std::vector<std::size_t>& ranks,
                  const Matrix& selected, const RowOptions& options) {
  select_rows(context, matrix, ranks, selected, options);
}

}  // namespace

void bind_rows(nb::module_& module) {
  const auto add = [&](const char* name, auto function) {
    module.def(name, function, WithoutGil());
  };
  add("sort_rows", Call<Matrix, const Matrix&>{sort_rows});
  add("argsort_rows", Call<Matrix, Array>{argsort_rows});
  add("argsort_rows_with_values", Call<Matrix, Array, const Matrix&>{argsort_rows});
  add("select_rows", select_ranks);
  add("sort_segments", Call<Segments>{sort_segments});
  add("sort_segments_into", Call<Segments, Array>{sort_segments});
  add("argsort_segments", Call<Segments, Array>{argsort_segments});
  add("argsort_segments_with_values", Call<Segments, Array, Array>{argsort_segments});
}

}  // namespace lexrow::python
