#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <lexrow/context.hpp>

namespace lexrow {

struct Gpu {
  int device = 0;
  std::string name{};
  std::size_t memory_bytes = 0;
  int compute_capability = 0;  ///< 90 for sm_90.
  std::string problem{};       ///< Why lexrow cannot use it; empty if it can.
};

struct System {
  std::string version{};  ///< Of lexrow.
  unsigned threads = 0;
  InstructionSet instruction_set = InstructionSet::portable;
  std::vector<Gpu> gpus{};
  std::string cuda_problem{};  ///< Why the CUDA back end is not usable; empty if it is.
};

/// What this build can use on this machine. It starts CUDA where there is a driver.
System describe_system();

/// The cores and the bytes of memory that this process may use, by the machine, the affinity mask,
/// the resource limits and the limits of its container. They start no CUDA.
unsigned usable_cores();
std::size_t usable_memory();

/// Waits for the context's stream on that GPU, and so for the calls on its memory.
void synchronize(const Context& context, int device);

}  // namespace lexrow
