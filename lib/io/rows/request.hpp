#pragma once

#include <string>
#include <string_view>

#include <lexrow/io/rows.hpp>

#include "io/environment.hpp"
#include "io/input.hpp"
#include "io/output.hpp"

namespace lexrow::io::rows {

/// One file whose rows are to be sorted.
struct Request {
  const RowFileOptions& options;
  Context& context;
  const Environment& environment;
  Input& input;
  Output& output;

  void phase(std::string_view name) const { environment.observer.on_phase(name); }
  void note(const std::string& message) const {
    if (options.on_note) options.on_note(input.name() + ": " + message);
  }
};

/// Sorts the last axis of a .npy array, a block of rows at a time.
void sort_npy_rows(const Request& request);

/// Sorts the rows of a text table, a block of lines at a time.
void sort_text_rows(const Request& request);

}  // namespace lexrow::io::rows
