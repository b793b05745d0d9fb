#include "api/execute.hpp"

#include "api/context_state.hpp"
#include "core/offsets_job.hpp"

namespace lexrow::api {
namespace {

/// Offsets are checked where they lie, whichever back end goes on to use them.
void check(Context& context, const core::OffsetsJob& offsets) {
  if (offsets.memory == Memory::device) return execute(context, offsets);
  core::JobOf job(offsets);
  allocating([&] { detail::ContextState::of(context).cpu().run(job); });
}

}  // namespace

void execute_job(Context& context, core::Job& job) {
  allocating([&] {
    check_disjoint(job.operands());
    detail::ContextState::of(context).run(job);
  });
}

core::OffsetRange check_rising(Context& context, Memory memory, core::Indices offsets, u64 count,
                               u64 least_gap, u64 limit) {
  core::OffsetRange range;
  check(context, {.memory = memory,
                  .entries = offsets,
                  .count = count + 1,
                  .limit = limit,
                  .range = &range,
                  .least_gap = least_gap});
  return range;
}

void check_at_most(Context& context, Memory memory, core::Indices entries, u64 count, u64 limit,
                   std::string_view noun) {
  if (count == 0) return;
  check(context,
        {.memory = memory, .entries = entries, .count = count, .limit = limit, .noun = noun});
}

}  // namespace lexrow::api
