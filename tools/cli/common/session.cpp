#include "cli/common/session.hpp"

#include <array>
#include <cstdio>
#include <utility>

namespace lexrow::cli {

Session::Session(Settings given, u64 memory_limit)
    : settings(std::move(given)),
      log(settings.verbose),
      context({.backend = settings.backend,
               .devices = settings.devices,
               .threads = settings.threads,
               .memory_limit = memory_limit,
               .temporary_directory = settings.temporary_directory,
               .observer = {std::shared_ptr<void>(), &log}}) {}

void Session::finish() noexcept {
  std::array<char, 64> text;
  std::snprintf(text.data(), text.size(), "back end %s, %u thread%s",
                context.last_call().backend == Backend::cuda ? "cuda" : "cpu", settings.threads,
                settings.threads == 1 ? "" : "s");
  log.on_detail(text.data());
  log.finish();
}

}  // namespace lexrow::cli
