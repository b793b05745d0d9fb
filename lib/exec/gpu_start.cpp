#include "exec/gpu_start.hpp"

#include <vector>

#include "cuda/engine.hpp"

namespace lexrow::exec {

bool gpu_may_pay(const Work& work, const ContextOptions& options) {
  return options.backend == Backend::automatic && work.gpu_gain_seconds > 0 &&
         (options.memory_limit == 0 || work.gpu_bytes <= options.memory_limit) &&
         (work.gpu_gain_seconds > cuda_start_seconds || cuda::is_running());
}

std::future<void> start_cuda_for(const Work& work, const ContextOptions& options) {
  if (!gpu_may_pay(work, options) || cuda::is_running()) return {};
  // Until CUDA runs, every thread's current device is the first.
  const std::vector<int> devices = options.devices.empty() ? std::vector{0} : options.devices;
  return std::async(std::launch::async | std::launch::deferred, [devices] {
    for (const int device : devices) cuda::make_host_engine({.device = device});
  });
}

}  // namespace lexrow::exec
