#include <new>

#include <lexrow/error.hpp>

#include "api/checks.hpp"
#include "api/context_state.hpp"
#include "cpu/engine.hpp"
#include "cuda/engine.hpp"

namespace lexrow {
namespace {

constexpr unsigned most_threads = 4096;
constexpr double cuda_start_seconds = 0.4;

}  // namespace

Context::Context() : Context(ContextOptions{}) {}
Context::Context(const ContextOptions& options) : state_(std::make_unique<State>(options)) {}
Context::Context(Context&&) noexcept = default;
Context& Context::operator=(Context&&) noexcept = default;
Context::~Context() = default;

Report Context::last_call() const { return State::of(*this).report(); }

void Context::release_scratch() { State::of(*this).release_scratch(); }

Context::State::State(const ContextOptions& options)
    : options_(options), pool_(options.threads), cpu_(cpu::make_engine(options, pool_)) {
  api::require(options.threads <= most_threads, "a context takes at most 4096 threads");
  if (options.backend != Backend::cuda) return;
  for (const int device : options.devices) gpu_engine(device);
  gpu_engine_for_host_data();
}

Context::State& Context::State::of(const Context& context) {
  api::require(context.state_ != nullptr, "the context has been moved from");
  return *context.state_;
}

core::Engine& Context::State::choose_engine(const Work& work) {
  if (work.memory == Memory::device) {
    api::require(options_.backend != Backend::cpu, "the CPU back end cannot sort device memory");
    return gpu_engine(cuda::device_of(work.data));
  }
  if (options_.backend == Backend::cuda) return gpu_engine_for_host_data();
  const double start_seconds = gpus_.empty() ? cuda_start_seconds : 0;
  if (options_.backend == Backend::cpu || work.gpu_gain_seconds <= start_seconds) return *cpu_;
  try {
    return gpu_engine_for_host_data();
  } catch (const Error&) {
    return *cpu_;
  }
}

void Context::State::run(const Work& work, const std::function<void(core::Engine&)>& call) {
  const auto run_on = [&](core::Engine& engine) {
    report_ = {.backend = backend_of(engine)};
    engine.scratch().reset_peak();
    call(engine);
    report_.scratch_bytes = engine.scratch().peak();
  };
  try {
    run_on(choose_engine(work));
  } catch (const std::bad_alloc&) {
    throw Error(ErrorCode::out_of_memory, "out of host memory");
  }
}

void Context::State::release_scratch() {
  cpu_->scratch().release();
  for (const auto& [device, engine] : gpus_) engine->scratch().release();
}

core::Engine& Context::State::gpu_engine(int device) {
  if (!gpus_.contains(device)) gpus_.emplace(device, cuda::make_engine(device, options_, pool_));
  return *gpus_.at(device);
}

core::Engine& Context::State::gpu_engine_for_host_data() {
  return gpu_engine(options_.devices.empty() ? cuda::current_device() : options_.devices.front());
}

}  // namespace lexrow
