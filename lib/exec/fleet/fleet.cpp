#include "exec/fleet/fleet.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include <lexrow/error.hpp>

#include "base/host_memory.hpp"
#include "cpu/instruction_set.hpp"
#include "jobs/footprint.hpp"

namespace lexrow::exec {

Fleet::Fleet(std::vector<std::unique_ptr<jobs::Engine>> engines, base::ThreadPool& pool)
    : dealers_(engines.size()),
      host_scratch_(base::make_host_allocator(), 0),
      host_{pool, host_scratch_, cpu::best_instruction_set()} {
  const unsigned threads = divide_up(pool.size(), engines.size());
  for (auto& engine : engines) {
    workers_.push_back({std::move(engine), std::make_unique<base::ThreadPool>(threads)});
  }
}

std::vector<jobs::Engine*> Fleet::engines() const {
  std::vector<jobs::Engine*> all(workers_.size());
  std::ranges::transform(workers_, all.begin(), [](const Worker& one) { return one.engine.get(); });
  return all;
}

u64 Fleet::room(u64 wanted) {
  for (const Worker& worker : workers_) wanted = worker.engine->room(wanted);
  return wanted;
}

void Fleet::release() {
  for (const Worker& worker : workers_) worker.engine->release();
  host_scratch_.release();
}

void Fleet::run(jobs::Job& job) {
  const u64 footprint = jobs::footprint(job);
  const u64 limit = part_limit(footprint);
  const u64 parts = job.split() == jobs::Split::none ? 1 : spread(footprint);
  if (job.split() == jobs::Split::by_rows) {
    run_in_blocks(job, std::min(divide_up(footprint, parts), limit), limit);
  } else if (footprint <= limit && parts == 1) {
    workers_.front().engine->run(job);
  } else {
    run_in_key_ranges(job, parts, limit);
  }
}

void Fleet::run_in_blocks(const jobs::Job& job, u64 target, u64 limit) {
  std::vector<jobs::RowBlock> fitting;
  for (const jobs::RowBlock& block : jobs::plan_blocks(job, target)) {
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
void Fleet::run_in_key_ranges(const jobs::Job& job, u64 parts, u64 limit) {
  if (const auto* words = job.as<jobs::WordJob>()) return sort_words(*words, parts, limit);
  if (const auto* row = job.as<jobs::RowJob>()) return sort_long_row(*row, parts, limit);
  job.run(host_);
}

u64 Fleet::part_limit(u64 footprint) {
  constexpr u64 least_part = 64 << 10;
  const u64 bytes = room(footprint + jobs::fixed_footprint);
  if (bytes < std::min(footprint, least_part) + jobs::fixed_footprint) {
    throw Error(ErrorCode::out_of_memory,
                "the memory limit, or other work on the GPU, leaves only " + std::to_string(bytes) +
                    " bytes to sort in");
  }
  return bytes - jobs::fixed_footprint;
}

u64 Fleet::spread(u64 footprint) const {
  constexpr u64 worth_a_worker = 1 << 20;
  return std::clamp<u64>(footprint / worth_a_worker, 1, workers_.size());
}

}  // namespace lexrow::exec
