#include <algorithm>
#include <string>

#include <lexrow/error.hpp>

#include "cuda/launch.cuh"
#include "cuda/offsets.hpp"

namespace lexrow::cuda {
namespace {

struct Findings {
  u64 first;
  u64 last;
  Atomic64 largest_gap;
  Atomic64 fault;  // The complement of the first bad offset's position, so that 0 means none.
};

__global__ void inspect_offsets(core::Indices offsets, u64 count, bool rising, u64 least_gap,
                                u64 limit, Findings* findings) {
  u64 largest_gap = 0;
  u64 fault = 0;
#pragma unroll 4
  for (u64 i = thread_index(); i < count; i += u64{gridDim.x} * blockDim.x) {
    const u64 offset = offsets[i];
    bool bad = offset > limit;
    if (rising && i > 0) {
      const u64 before = offsets[i - 1];
      bad |= offset < before || offset - before < least_gap;
      largest_gap = max(largest_gap, offset - before);
    }
    if (bad) fault = max(fault, ~i);
  }
  for (u32 distance = 1; distance < warp_size; distance *= 2) {
    largest_gap = max(largest_gap, __shfl_xor_sync(all_lanes, largest_gap, distance));
  }
  if (lane_index() == 0) atomicMax(&findings->largest_gap, largest_gap);
  if (fault != 0) atomicMax(&findings->fault, fault);
  if (thread_index() == 0) {
    findings->first = offsets[0];
    findings->last = offsets[count - 1];
  }
}

Findings inspect(core::Indices offsets, u64 count, bool rising, u64 least_gap, u64 limit,
                 const Workspace& workspace) {
  constexpr u64 most_threads = 1 << 19;
  const auto findings = workspace.take_zeroed<Findings>(1);
  launch(workspace, inspect_offsets, grid_for(std::min(count, most_threads)), offsets, count,
         rising, least_gap, limit, findings.data());
  const Findings found = workspace.fetch(findings.data());
  if (found.fault == 0) return found;
  const char* problem = !rising         ? " points outside the table"
                        : least_gap > 0 ? " is out of range, or leaves no room for a terminator"
                                        : " is out of range, or below the one before it";
  throw Error(ErrorCode::invalid_argument, "offset " + std::to_string(~found.fault) + problem);
}

}  // namespace

OffsetRange check_rising(core::Indices offsets, u64 count, u64 least_gap, u64 limit,
                         const Workspace& workspace) {
  const Findings found = inspect(offsets, count + 1, true, least_gap, limit, workspace);
  return {found.first, found.last, found.largest_gap};
}

void check_at_most(core::Indices offsets, u64 count, u64 limit, const Workspace& workspace) {
  inspect(offsets, count, false, 0, limit, workspace);
}

cudaError_t probe_kernel_image() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, inspect_offsets);
}

}  // namespace lexrow::cuda
