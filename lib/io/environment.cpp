#include "io/environment.hpp"

#include "base/machine.hpp"
#include "exec/context_state.hpp"

namespace lexrow::io {

Environment environment_of(Context& context) {
  detail::ContextState& state = detail::ContextState::of(context);
  const u64 limit = state.options().memory_limit;
  return {.pool = state.pool(),
          .memory = base::memory_budget(limit),
          .temporary_directory = state.options().temporary_directory};
}

}  // namespace lexrow::io
