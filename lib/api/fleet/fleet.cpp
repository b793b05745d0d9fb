#include "api/fleet/fleet.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include <lexrow/error.hpp>

#include "core/footprint.hpp"
#include "core/host_memory.hpp"
#include "cpu/instruction_set.hpp"

namespace lexrow::api {

Fleet::Fleet(std::vector<std::unique_ptr<core::Engine>> engines, core::ThreadPool& pool)
    : dealers_(engines.size()),
      host_scratch_(core::make_host_allocator(), 0),
      host_{pool, host_scratch_, cpu::best_instruction_set()} {
  const unsigned threads = divide_up(pool.size(), engines.size());
  for (auto& engine : engines) {
    workers_.push_back({std::move(engine), std::make_unique<core::ThreadPool>(threads)});
  }
}

u64 Fleet::room(u64 wanted) {
  for (const Worker& worker : workers_) wanted = worker.engine->room(wanted);
  return wanted;
}

void Fleet::release() {
  for (const Worker& worker : workers_) worker.engine->release();
  host_scratch_.release();
}

void Fleet::run(core::Job& job) {
  const u64 footprint = core::footprint(job);
  const u64 limit = part_limit(footprint);
  const u64 parts = job.split() == core::Split::none ? 1 : spread(footprint);
  if (job.split() == core::Split::by_rows) {
    run_in_blocks(job, std::min(divide_up(footprint, parts), limit), limit);
  } else if (footprint <= limit && parts == 1) {
    workers_.front().engine->run(job);
  } else {
    run_in_key_ranges(job, parts, limit);
  }
}

void Fleet::run_in_blocks(const core::Job& job, u64 target, u64 limit) {
  std::vector<core::RowBlock> fitting;
  for (const core::RowBlock& block : core::plan_blocks(job, target)) {
    if (block.footprint <= limit) {
      fitting.push_back(block);
    } else {
      run_in_key_ranges(*job.slice(block.first, 1), workers_.size(), limit);
    }
  }
  deal(fitting.size(), [&](u64 i, Worker& worker) {
    worker.engine->run(*job.slice(fitting[i].first, fitting[i].rows));
  });
}

// Only the two sorts have keys to cut by.
void Fleet::run_in_key_ranges(const core::Job& job, u64 parts, u64 limit) {
  if (const auto* words = job.as<core::WordJob>()) return sort_words(*words, parts, limit);
  if (const auto* row = job.as<core::RowJob>()) return sort_long_row(*row, parts, limit);
  job.run(host_);
}

u64 Fleet::part_limit(u64 footprint) {
  constexpr u64 least_part = 64 << 10;
  const u64 bytes = room(footprint + core::fixed_footprint);
  if (bytes < std::min(footprint, least_part) + core::fixed_footprint) {
    throw Error(ErrorCode::out_of_memory,
                "the memory limit, or other work on the GPU, leaves only " + std::to_string(bytes) +
                    " bytes to sort in");
  }
  return bytes - core::fixed_footprint;
}

u64 Fleet::spread(u64 footprint) const {
  constexpr u64 worth_a_worker = 1 << 20;
  return std::clamp<u64>(footprint / worth_a_worker, 1, workers_.size());
}

}  // namespace lexrow::api
