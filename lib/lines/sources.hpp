#pragma once

#include <functional>
#include <memory>
#include <string>

#include <lexrow/lines.hpp>

#include "runs/input.hpp"

namespace lexrow::lines {

std::unique_ptr<base::Source> source_of(LineSource function);
runs::Input input_of(const LineSource& function, std::string name);

/// Appends what takes the place of a line. The line lacks its LF, CRLF or NUL.
using LineRewrite = std::function<void(std::string_view line, std::string& text)>;

/// The input with each of its lines rewritten, and without a byte order mark.
runs::Input rewritten(runs::Input input, char delimiter, LineRewrite rewrite);

}  // namespace lexrow::lines
