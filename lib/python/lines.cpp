// Sorting files of lines. The options come as a dict, with bytes for every text.
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include <nanobind/stl/optional.h>

#include <lexrow/io/lines.hpp>

#include "python/bindings.hpp"

namespace lexrow::python {
namespace {

std::string text_of(nb::handle object) {
  const auto bytes = nb::cast<nb::bytes>(object);
  return {bytes.c_str(), bytes.size()};
}

LineOptions options_of(const nb::dict& given) {
  const auto read = [&]<class Value>(const char* name, Value& value) {
    const nb::object object = given[name];
    if (object.is_none()) return;
    if constexpr (std::is_same_v<Value, std::string>) {
      value = text_of(object);
    } else if constexpr (std::is_same_v<Value, std::optional<char>>) {
      value = text_of(object).at(0);
    } else {
      value = nb::cast<Value>(object);
    }
  };
  LineOptions options;
  for (const nb::handle key : given["by"]) options.keys.push_back({.column = text_of(key)});
  for (const nb::handle key : given["keys"]) options.keys.push_back({.fields = text_of(key)});
  for (const nb::handle key : given["key_bytes"]) {
    options.key_bytes.push_back({nb::cast<std::size_t>(key[0]), nb::cast<std::size_t>(key[1]),
                                 nb::cast<bool>(key[2]), nb::cast<bool>(key[3])});
  }
  const bool is_list = nb::cast<bool>(given["key_list"]);
  for (const nb::handle path : given["only_in"]) {
    options.only_in.push_back({.path = text_of(path), .is_list = is_list});
  }
  for (const nb::handle path : given["not_in"]) {
    options.not_in.push_back({.path = text_of(path), .is_list = is_list});
  }
  if (nb::cast<bool>(given["order"])) options.output = LineOutput::order;
  if (nb::cast<bool>(given["count"])) options.output = LineOutput::counts;
  if (nb::cast<bool>(given["frequent"])) options.output = LineOutput::frequencies;
  read("comments", options.comments);
  read("compress_runs", options.compress_runs);
  read("counted", options.counted);
  read("csv", options.csv);
  read("date_format", options.date_format);
  read("decimal_mark", options.decimal_mark);
  read("descending", options.descending);
  read("header", options.header);
  read("input_order", options.input_order);
  read("jsonl", options.jsonl);
  read("locale", options.locale);
  read("max_count", options.max_count);
  read("min_count", options.min_count);
  read("modifiers", options.modifiers);
  read("quotes", options.quotes);
  read("record_size", options.record_size);
  read("seed", options.seed);
  read("separator", options.separator);
  read("shuffle", options.shuffle);
  read("stable", options.stable);
  read("tab_counts", options.tab_counts);
  read("top", options.top);
  read("unique", options.unique);
  read("zero_terminated", options.zero_terminated);
  return options;
}

void sort_file(Context& context, const nb::list& inputs, const nb::bytes& output,
               const nb::dict& given) {
  std::vector<std::string> paths;
  for (const nb::handle path : inputs) paths.push_back(text_of(path));
  const std::string target = text_of(output);
  const LineOptions options = options_of(given);
  const bool merges = nb::cast<bool>(given["merge"]);
  const nb::gil_scoped_release while_sorting;
  (merges ? io::merge_lines : io::sort_lines)(context, paths, target, options);
}

}  // namespace

void bind_lines(nb::module_& module) { module.def("sort_file", sort_file); }

}  // namespace lexrow::python
