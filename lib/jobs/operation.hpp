// What a job's struct, such as `RowJob`, has to declare for the executor to run it:
//
//   static constexpr Split split;
//   Memory memory;                               // Where all its arrays lie.
//   Operands operands();                         // Null arrays among them are ignored.
//   Cost cost(InstructionSet set) const;
//   void run(const cpu::HostWorkspace&) const;   // Defined in lib/cpu.
//   void run(const cuda::Workspace&) const;      // Defined in lib/cuda.
//
// One that splits by rows also has `rows`, and `slice(first, count)` for a job on some of them.
#pragma once

#include <vector>

#include <lexrow/array.hpp>
#include <lexrow/context.hpp>

#include "jobs/operand.hpp"

namespace lexrow::cpu {
struct HostWorkspace;
}
namespace lexrow::cuda {
struct Workspace;
}

namespace lexrow::jobs {

using Operands = std::vector<Operand>;

/// How a job in host memory is cut for several GPUs, or for one that it does not fit.
enum class Split { none, by_rows, by_key_range };

inline constexpr double nanosecond = 1e-9;
inline constexpr double microsecond = 1e-6;

/// What a job's kernels take, without transfers. The times were measured on a Xeon with AVX-512 and
/// on a Hopper GPU. Near a crossover both back ends take about as long, so rough figures suffice.
struct Cost {
  /// In place of `gpu_scratch_bytes`, for a job past the limits of the CUDA kernels.
  static constexpr u64 too_large = u64{1} << 62;

  double cpu_seconds = 0;  ///< On one thread.
  double gpu_seconds = 0;
  u64 gpu_scratch_bytes = 0;  ///< At most.
};

}  // namespace lexrow::jobs
