#pragma once

#include <lexrow/context.hpp>

#include "cli/common/log.hpp"
#include "cli/common/settings.hpp"

namespace lexrow::cli {

/// What one run of a subcommand works with.
struct Session {
  /// How much of `settings.memory` the context may use is for the subcommand to say. 0 is no limit.
  explicit Session(Settings given, u64 memory_limit = 0);

  /// Under --verbose, prints the back end of the context's last call and the time of each phase. It
  /// cannot fail, so it may follow the commit of an output.
  void finish() noexcept;

  const Settings settings;
  Log log;
  Context context;  ///< Reports to `log`.
};

}  // namespace lexrow::cli
