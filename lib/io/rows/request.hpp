#pragma once

#include <functional>
#include <string>
#include <string_view>

#include <lexrow/io/rows.hpp>

#include "csv/reader.hpp"
#include "io/environment.hpp"
#include "io/input.hpp"
#include "io/output.hpp"

namespace lexrow::io::rows {

using csv::can_separate;

/// One file whose rows are to be sorted.
struct Request {
  const RowFileOptions& options;
  Context& context;
  const Environment& environment;
  Input& input;
  Output& output;
  /// Is told when reading, parsing, sorting and writing begin.
  std::function<void(std::string_view name)> phase = [](std::string_view) {};

  void note(const std::string& message) const {
    if (options.on_note) options.on_note(input.name() + ": " + message);
  }
};

/// Tells the format by the content, and writes all of the output, but does not commit it.
void sort_input(const Request& request);

}  // namespace lexrow::io::rows
