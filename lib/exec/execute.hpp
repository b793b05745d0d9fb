// The executor. What a job declares decides how it is checked, where it runs, what is uploaded and
// downloaded, and how it is cut for several GPUs.
#pragma once

#include <string_view>
#include <utility>

#include <lexrow/context.hpp>

#include "base/failure.hpp"
#include "jobs/job.hpp"

namespace lexrow::exec {

void execute_job(Context& context, jobs::Job& job);

/// `Operation` is a struct as jobs/operation.hpp describes it.
template <class Operation>
void execute(Context& context, Operation operation) {
  jobs::JobOf<Operation> job(std::move(operation));
  execute_job(context, job);
}

/// Checks that each of `count + 1` offsets is at least `least_gap` above the one before, and none
/// above `limit`.
jobs::OffsetRange check_rising(Context& context, Memory memory, jobs::Indices offsets, u64 count,
                               u64 least_gap, u64 limit);

/// Checks that none of `count` entries is above `limit`. `noun` is what an error calls one.
void check_at_most(Context& context, Memory memory, jobs::Indices entries, u64 count, u64 limit,
                   std::string_view noun);

}  // namespace lexrow::exec
