#pragma once

#include <vector>

#include "api/kmers/spill.hpp"
#include "core/scratch.hpp"
#include "core/thread_pool.hpp"

namespace lexrow::api {

/// Passes the sum of the runs' tables to `sink`, using at most `memory` bytes of `scratch`. If
/// there are too many runs for that, some are first merged into longer ones.
void merge_runs(Spill& spill, std::vector<Spill::Run> runs, u64 memory, core::Scratch& scratch,
                core::ThreadPool& pool, const KmerCounter::Sink& sink);

}  // namespace lexrow::api
