#include <algorithm>
#include <utility>
#include <vector>

#include <lexrow/error.hpp>

#include "base/failure.hpp"
#include "base/machine.hpp"
#include "cpu/engine.hpp"
#include "cuda/engine.hpp"
#include "exec/context_state.hpp"
#include "exec/cost_model.hpp"
#include "exec/fleet/fleet.hpp"
#include "exec/gpu_start.hpp"

namespace lexrow {
namespace {

constexpr unsigned most_threads = 4096;

}  // namespace

using detail::ContextState;

Context::Context() : Context(ContextOptions{}) {}
Context::Context(const ContextOptions& options)
    : state_(allocating([&] { return std::make_unique<ContextState>(options); })) {}
Context::Context(Context&&) noexcept = default;
Context& Context::operator=(Context&&) noexcept = default;
Context::~Context() = default;

const ContextOptions& Context::options() const { return ContextState::of(*this).options(); }

Report Context::last_call() const { return ContextState::of(*this).report(); }

void Context::release_scratch() { ContextState::of(*this).release_scratch(); }

ContextState::ContextState(const ContextOptions& options)
    : options_(options), pool_(options.threads), cpu_(cpu::make_engine(options, pool_)) {
  require(options.threads <= most_threads, "a context takes at most 4096 threads");
  if (options.observer) pool_.check_between_tasks([this] { options_.observer->on_progress(); });
  if (options.backend == Backend::cuda) fleet();
}

u64 ContextState::memory_budget() {
  if (memory_budget_ == 0) memory_budget_ = base::memory_budget(options_.memory_limit);
  return memory_budget_;
}

ContextState& ContextState::of(const Context& context) {
  require(context.state_ != nullptr, "the context has been moved from");
  return *context.state_;
}

jobs::Engine& ContextState::choose_engine(const exec::Work& work) {
  if (work.memory == Memory::device) {
    require(options_.backend != Backend::cpu, "the CPU back end cannot sort device memory");
    return device_engine(cuda::device_of(work.data));
  }
  if (options_.backend == Backend::cuda) return fleet();
  if (!exec::gpu_may_pay(work, options_)) return *cpu_;
  try {
    return fleet().room(work.gpu_bytes) == work.gpu_bytes ? fleet() : *cpu_;
  } catch (const Error&) {
    return *cpu_;  // The GPU is missing, or taken by another process.
  }
}

void ContextState::run(jobs::Job& job) {
  const auto run_on = [&](jobs::Engine& engine) {
    report_ = {.backend = backend_of(engine)};
    engine.scratch().reset_peak();
    engine.run(job);
    report_.scratch_bytes = engine.scratch().peak();
  };
  jobs::Engine& engine = choose_engine(exec::describe(job, options_, pool_.size()));
  try {
    run_on(engine);
  } catch (const Error& error) {
    // Another process filled the GPU meanwhile. What was sorted already sorts to the same again.
    const bool by_choice = options_.backend == Backend::automatic && job.memory() == Memory::host;
    if (!by_choice || &engine == cpu_.get() || error.code() != ErrorCode::out_of_memory) throw;
    run_on(*cpu_);
  }
}

void ContextState::release_scratch() {
  cpu_->release();
  for (const auto& [device, engine] : fleets_) engine->release();
  for (const auto& [device, engine] : device_engines_) engine->release();
}

jobs::Engine& ContextState::device_engine(int device) {
  if (!device_engines_.contains(device)) {
    device_engines_.emplace(device, cuda::make_device_engine(device, options_));
  }
  return *device_engines_.at(device);
}

exec::Fleet& ContextState::fleet() {
  const std::vector<int> devices =
      options_.devices.empty() ? std::vector{cuda::current_device()} : options_.devices;
  if (!fleets_.contains(devices.front())) {
    std::vector<std::unique_ptr<jobs::Engine>> engines;
    engines.reserve(devices.size());
    for (const int device : devices) {
      engines.push_back(cuda::make_host_engine(
          {.device = device,
           .sharers = static_cast<unsigned>(std::ranges::count(devices, device)),
           .threads = static_cast<unsigned>(divide_up(pool_.size(), devices.size())),
           .memory_limit = options_.memory_limit,
           .allocator = options_.device_allocator}));
    }
    fleets_.emplace(devices.front(), std::make_unique<exec::Fleet>(std::move(engines), pool_));
  }
  return static_cast<exec::Fleet&>(*fleets_.at(devices.front()));
}

}  // namespace lexrow
