#include "io/environment.hpp"

#include "exec/context_state.hpp"
#include "io/codecs/codec.hpp"

namespace lexrow::io {

Environment environment_of(Context& context) {
  detail::ContextState& state = detail::ContextState::of(context);
  const ContextOptions& options = state.options();
  Observer& observer = state.observer();
  Environment environment{.pool = state.pool(),
                          .observer = observer,
                          .codecs = options.codecs ? *options.codecs : built_in_codecs(),
                          .memory = state.memory_budget()};
  // GCC 11 leaks the members of an aggregate if a later one's initialiser throws.
  environment.temporary_directory = options.temporary_directory;
  environment.on_warning = [&observer](std::string_view message) { observer.on_warning(message); };
  return environment;
}

}  // namespace lexrow::io
