#include "cli/common/session.hpp"

#include <string>
#include <utility>

#include "exec/context_state.hpp"

namespace lexrow::cli {

Session::Session(Settings given, u64 memory_limit)
    : settings(std::move(given)),
      log(settings.verbose),
      context({.backend = settings.backend,
               .devices = settings.devices,
               .threads = settings.threads,
               .memory_limit = memory_limit,
               .temporary_directory = settings.temporary_directory}),
      pool(detail::ContextState::of(context).pool()),
      io{.pool = pool,
         .memory = settings.memory,
         .temporary_directory = settings.temporary_directory,
         .on_warning = [](std::string_view text) { note("warning: " + std::string(text)); },
         .on_read = [this](u64 bytes) { log.count_read(bytes); },
         .on_written = [this](u64 bytes) { log.count_written(bytes); },
         .on_terminal = [this] { log.hide_progress(); },
         .is_input = [this](const std::string& path) { return settings.reads(path); }} {}

void Session::finish() {
  const bool on_gpu = context.last_call().backend == Backend::cuda;
  log.detail(std::string("back end ") + (on_gpu ? "cuda" : "cpu") + ", " +
             std::to_string(settings.threads) + (settings.threads == 1 ? " thread" : " threads"));
  log.finish();
}

}  // namespace lexrow::cli
