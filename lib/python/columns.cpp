// The calls on columns. Those that fill arrays take them last, as `Library.fill` passes them.
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <lexrow/columns.hpp>
#include <lexrow/index.hpp>

#include "python/bindings.hpp"

namespace lexrow::python {
namespace {

using std::size_t;

using Values = std::variant<Numbers, Words, Strings, Arrow>;

void make_arrow(Arrow* self, const nb::capsule& schema, const nb::capsule& array) {
  new (self) Arrow{static_cast<const ArrowSchema*>(schema.data("arrow_schema")),
                   static_cast<const ArrowArray*>(array.data("arrow_array"))};
}

void make_column(Column* self, const Values& values, const std::optional<Numbers>& codes,
                 Address validity, size_t offset, bool descending, bool nulls_first, bool nan_first,
                 bool natural, bool fold_case) {
  new (self) Column{.codes = codes,
                    .validity = {pointer(validity), offset},
                    .descending = descending,
                    .nulls_first = nulls_first,
                    .nan_first = nan_first,
                    .natural = natural,
                    .fold_case = fold_case};
  std::visit([&](const auto& view) { self->values = view; }, values);
}

/// A column of Arrow keeps the capsules alive.
void bind_types(nb::module_& module) {
  nb::class_<Numbers>(module, "Numbers").def(nb::init<Array, size_t, Memory>());
  nb::class_<Arrow>(module, "Arrow")
      .def("__init__", make_arrow, nb::keep_alive<1, 2>(), nb::keep_alive<1, 3>());
  nb::class_<Column>(module, "Column").def("__init__", make_column, nb::keep_alive<1, 2>());
}

Side side_of(bool right) { return right ? Side::right : Side::left; }

/// One word takes less time than letting go of the GIL would.
template <Index::Range (Index::*find)(std::string_view) const>
std::pair<size_t, size_t> find_one(const Index& index, const nb::bytes& word) {
  const Index::Range range = (index.*find)({word.c_str(), word.size()});
  return {range.begin, range.end};
}

void bind_index(nb::module_& module) {
  nb::class_<Index>(module, "Index")
      .def(nb::init<Context&, const Columns&, Array>(), WithoutGil())
      .def(
          "search",
          [](const Index& index, Context& context, const Columns& queries, bool right,
             Array places) { index.search(context, queries, places, side_of(right)); },
          WithoutGil())
      .def("contains",
           nb::overload_cast<Context&, const Columns&, Array>(&Index::contains, nb::const_),
           WithoutGil())
      .def("prefix_range",
           nb::overload_cast<Context&, const Column&, Array, Array>(&Index::prefix_range,
                                                                    nb::const_),
           WithoutGil())
      .def("find_word", find_one<&Index::equal_range>)
      .def("find_prefix", find_one<&Index::prefix_range>);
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
  bind_index(module);
  bind_gather(module);
  const auto add = [&](const char* name, auto function) {
    module.def(name, function, WithoutGil());
  };
  add("argsort", [](Context& context, const Columns& table, Array order) {
    argsort_table(context, table, order, {.top = order.size()});
  });
  add("sort", [](Context& context, const Words& words, Address sorted, bool descending) {
    sort(context, words, pointer(sorted), {descending});
  });
  add("rank", nb::overload_cast<Context&, const Columns&, Array, Array>(&rank));
  add("count_distinct", &count_distinct_rows);
  add("unique", [](Context& context, const Columns& table, bool input_order, Array first) {
    return unique(context, table, first, {input_order});
  });
  add("is_sorted", [](Context& context, const Columns& table, const std::optional<Array>& order) {
    return is_sorted(context, table, order.value_or(Array{}));
  });
  add("search", [](Context& context, const Columns& table, const std::optional<Array>& order,
                   const Columns& queries, bool right, Array places) {
    search(context, table, queries, places, {side_of(right), order.value_or(Array{})});
  });
  add("contains", &contains);
  add("merge", &merge);
}

}  // namespace lexrow::python
