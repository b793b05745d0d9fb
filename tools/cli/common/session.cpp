#include "cli/common/session.hpp"

#include <string>
#include <utility>

#include "core/host_memory.hpp"

namespace lexrow::cli {

Session::Session(Settings given)
    : settings(std::move(given)),
      log(settings.verbose),
      pool(settings.threads),
      scratch(core::make_host_allocator(), 0) {}

ContextOptions Session::context_options() const {
  return {.backend = settings.backend,
          .devices = settings.devices,
          .threads = settings.threads,
          .temporary_directory = settings.temporary_directory};
}

void Session::finish(const Context& context) {
  const bool on_gpu = context.last_call().backend == Backend::cuda;
  log.detail(std::string("back end ") + (on_gpu ? "cuda" : "cpu") + ", " +
             std::to_string(settings.threads) + (settings.threads == 1 ? " thread" : " threads"));
  log.finish();
}

}  // namespace lexrow::cli
