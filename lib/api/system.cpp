#include <algorithm>

#include <lexrow/error.hpp>
#include <lexrow/system.hpp>

#include "api/checks.hpp"
#include "cpu/instruction_set.hpp"
#include "cuda/engine.hpp"

namespace lexrow {
namespace {

System probe_system() {
  System system{.version = LEXROW_VERSION,
                .threads = usable_cores(),
                .instruction_set = cpu::best_instruction_set()};
  try {
    system.gpus = cuda::list_gpus();
    if (std::ranges::none_of(system.gpus, &std::string::empty, &Gpu::problem)) {
      system.cuda_problem = "none of the GPUs is usable";
    }
  } catch (const Error& error) {
    system.cuda_problem = error.what();
  }
  return system;
}

}  // namespace

System describe_system() { return allocating(probe_system); }

void synchronize(const Context& context, int device) {
  allocating([&] { cuda::wait_for(device, context.options().stream); });
}

}  // namespace lexrow
