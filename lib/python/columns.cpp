#include <cstdint>
#include <optional>
#include <vector>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <lexrow/columns.hpp>

#include "python/bindings.hpp"

namespace lexrow::python {
namespace {

using std::size_t;

void bind_types(nb::module_& module) {
  nb::class_<Numbers>(module, "Numbers").def(nb::init<Array, size_t, Memory>());
  nb::class_<Column>(module, "Column")
      .def("__init__", [](Column* self, const decltype(Column::values)& values,
                          const std::optional<Numbers>& codes, Address validity, size_t offset,
                          bool descending, bool nulls_first, bool natural) {
        // NumPy and pandas spell a missing float as NaN, so it goes where the nulls go.
        new (self) Column{.values = values,
                          .codes = codes,
                          .validity = {pointer(validity), offset},
                          .descending = descending,
                          .nulls_first = nulls_first,
                          .nan_first = nulls_first,
                          .natural = natural};
      });
}

void bind_gather(nb::module_& module) {
  module.def(
      "gather_words",
      [](Context& context, const Words& words, Array positions, Address gathered) {
        gather(context, words, positions, positions.size(), pointer(gathered));
      },
      WithoutGil());
  module.def(
      "gather_strings",
      [](Context& context, const Strings& strings, Array positions, Address gathered,
         size_t capacity, Array offsets) {
        return gather(context, strings, positions, positions.size(), pointer(gathered), capacity,
                      offsets);
      },
      WithoutGil());
}

}  // namespace

void bind_columns(nb::module_& module) {
  bind_types(module);
  bind_gather(module);
  module.def(
      "argsort_table",
      [](Context& context, const Columns& table, Array order) {
        argsort_table(context, table, order, {.top = order.size()});
      },
      WithoutGil());
  module.def("rank", nb::overload_cast<Context&, const Columns&, Array, Array>(&rank), WithoutGil());
  module.def(
      "search",
      [](Context& context, const Columns& table, const Columns& queries, Array places, bool right,
         const std::optional<Array>& order) {
        search(context, table, queries, places,
               {right ? Side::right : Side::left, order.value_or(Array{})});
      },
      WithoutGil());
  module.def("merge", &merge, WithoutGil());
}

}  // namespace lexrow::python
