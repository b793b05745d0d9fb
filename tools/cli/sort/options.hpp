#pragma once

#include <optional>
#include <string>

#include <lexrow/lines.hpp>

#include "cli/common/settings.hpp"

namespace lexrow::cli::sort {

enum class Check { with_message, quiet };

struct Options {
  Settings settings;
  LineOptions lines;
  std::optional<Check> check;
  bool merge = false;
  std::optional<std::string> names_file;  ///< --files0-from
  std::optional<std::string> random_source;
};

/// Returns nothing if it printed the help.
std::optional<Options> parse_options(Arguments arguments);

}  // namespace lexrow::cli::sort
