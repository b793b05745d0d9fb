#pragma once

#include <optional>

#include <lexrow/context.hpp>

#include "cli/common/session.hpp"
#include "cli/io/input.hpp"
#include "cli/io/output.hpp"
#include "core/basics.hpp"

namespace lexrow::cli::rows {

/// What the user said about a text table. The rest is worked out from its start.
struct TextOptions {
  u64 header_lines = 0;
  std::optional<char> separator;
  std::optional<char> decimal_mark;
  bool labels = false;

  bool operator==(const TextOptions&) const = default;
};

struct Options {
  bool descending = false;
  bool order = false;
  u64 top = ~u64{0};
  TextOptions text;
};

/// One run of `lexrow rows`.
struct Request {
  const Options& options;
  Session& session;
  Context& context;
  Input& input;
  Output& output;
};

}  // namespace lexrow::cli::rows
