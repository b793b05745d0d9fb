#include "io/environment.hpp"

#include "exec/context_state.hpp"
#include "io/codecs/codec.hpp"

namespace lexrow::io {

Environment environment_of(Context& context) {
  detail::ContextState& state = detail::ContextState::of(context);
  const ContextOptions& options = state.options();
  Observer& observer = state.observer();
  return {.pool = state.pool(),
          .observer = observer,
          .codecs = options.codecs ? *options.codecs : built_in_codecs(),
          .memory = state.memory_budget(),
          .temporary_directory = options.temporary_directory,
          .on_warning = [&observer](std::string_view message) { observer.on_warning(message); }};
}

}  // namespace lexrow::io
