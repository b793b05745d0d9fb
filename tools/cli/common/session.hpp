#pragma once

#include <lexrow/context.hpp>

#include "cli/common/log.hpp"
#include "cli/common/settings.hpp"
#include "core/scratch.hpp"
#include "core/thread_pool.hpp"

namespace lexrow::cli {

/// What one run of a subcommand works with.
struct Session {
  explicit Session(Settings given);

  /// The shared options as the library takes them. How much of `settings.memory` the library may
  /// use is for the subcommand to say, so the memory limit is left unset.
  [[nodiscard]] ContextOptions context_options() const;

  /// Under --verbose, prints the back end of the context's last call and the time of each phase.
  void finish(const Context& context);

  const Settings settings;
  Log log;
  core::ThreadPool pool;
  core::Scratch scratch;  ///< Uninitialised buffers on huge pages, with no limit.
};

}  // namespace lexrow::cli
