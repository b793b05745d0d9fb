#include "exec/execute.hpp"

#include <algorithm>
#include <string>

#include "exec/context_state.hpp"
#include "jobs/offsets_job.hpp"

namespace lexrow::exec {
namespace {

bool overlap(const jobs::Area& a, const jobs::Area& b) {
  const auto a_begin = reinterpret_cast<std::uintptr_t>(a.data);
  const auto b_begin = reinterpret_cast<std::uintptr_t>(b.data);
  return std::max(a_begin, b_begin) < std::min(a_begin + a.extent(), b_begin + b.extent());
}

/// No array that is written may overlap another.
void check_disjoint(const jobs::Operands& operands) {
  for (const jobs::Operand& output : operands) {
    if (!output.is_written()) continue;
    for (const jobs::Operand& other : operands) {
      if (&other != &output && overlap(other.area(), output.area())) {
        reject('`' + std::string(other.name()) + "` and `" + std::string(output.name()) +
               "` overlap");
      }
    }
  }
}

/// Offsets are checked where they lie, whichever back end goes on to use them.
void check(Context& context, const jobs::OffsetsJob& offsets) {
  if (offsets.memory == Memory::device) return execute(context, offsets);
  jobs::JobOf job(offsets);
  allocating([&] { detail::ContextState::of(context).cpu().run(job); });
}

}  // namespace

void execute_job(Context& context, jobs::Job& job) {
  allocating([&] {
    check_disjoint(job.operands());
    detail::ContextState::of(context).run(job);
  });
}

jobs::OffsetRange check_rising(Context& context, Memory memory, jobs::Indices offsets, u64 count,
                               u64 least_gap, u64 limit) {
  jobs::OffsetRange range;
  check(context, {.memory = memory,
                  .entries = offsets,
                  .count = count + 1,
                  .limit = limit,
                  .range = &range,
                  .least_gap = least_gap});
  return range;
}

void check_at_most(Context& context, Memory memory, jobs::Indices entries, u64 count, u64 limit,
                   std::string_view noun) {
  if (count == 0) return;
  check(context,
        {.memory = memory, .entries = entries, .count = count, .limit = limit, .noun = noun});
}

}  // namespace lexrow::exec
