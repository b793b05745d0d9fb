#include "api/fleet/fleet.hpp"

#include <algorithm>
#include <atomic>
#include <string>
#include <utility>

#include <lexrow/error.hpp>

#include "core/footprint.hpp"
#include "core/host_memory.hpp"

namespace lexrow::api {

Fleet::Fleet(std::vector<std::unique_ptr<core::Engine>> engines, core::ThreadPool& pool)
    : dealers_(engines.size()),
      host_scratch_(core::make_host_allocator(), 0),
      host_{pool, host_scratch_, InstructionSet::portable} {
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

void Fleet::deal(u64 pieces, const std::function<void(u64, Worker&)>& task) {
  std::atomic<u64> next = workers_.size();
  dealers_.for_each(std::min<u64>(pieces, workers_.size()), [&](u64 worker, unsigned /*thread*/) {
    for (u64 piece = worker; piece < pieces; piece = next++) task(piece, workers_[worker]);
  });
}

u64 Fleet::piece_limit(u64 footprint) {
  constexpr u64 least_piece = 64 << 10;
  const u64 bytes = room(footprint + core::fixed_footprint);
  if (bytes < std::min(footprint, least_piece) + core::fixed_footprint) {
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
