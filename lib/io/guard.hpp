// Keeps an output from replacing a file that the user cannot have meant.
#pragma once

#include <span>
#include <string>

#include <lexrow/io/files.hpp>

#include "io/environment.hpp"

namespace lexrow::io {

/// Whether `path` is a regular file that is one of `paths`, under any name. "-" among them is
/// standard input.
bool is_among(const std::string& path, std::span<const std::string> paths);

/// Applies the rules of `Content` to whatever lies at `path`.
void check_replacement(const std::string& path, Content content, bool is_input,
                       const Environment& environment);

}  // namespace lexrow::io
