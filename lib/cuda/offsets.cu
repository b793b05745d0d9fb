// Checks the caller's offsets on the device, before any data is touched.
#include <algorithm>
#include <span>
#include <string>

#include "base/failure.hpp"
#include "cuda/devices.hpp"
#include "cuda/launch.cuh"
#include "jobs/offsets_job.hpp"

namespace lexrow::cuda {
namespace {

constexpr u32 threads = 1024;

struct Findings {
  u64 first;
  u64 last;
  Atomic64 largest_gap;
  Atomic64 first_fault;
};

constexpr u64 no_fault = ~u64{0};

/// Each block reports straight to host memory, which spares a small table two more calls.
__global__ __launch_bounds__(threads) void inspect_offsets(jobs::Indices offsets, u64 count,
                                                           bool rising, u64 least_gap, u64 limit,
                                                           Findings* reports) {
  __shared__ Findings findings;
  if (threadIdx.x == 0) findings = {offsets[0], offsets[count - 1], 0, no_fault};
  u64 largest_gap = 0;
  u64 fault = no_fault;
#pragma unroll 4
  for (u64 i = thread_index(); i < count; i += u64{gridDim.x} * blockDim.x) {
    const u64 offset = offsets[i];
    bool bad = offset > limit;
    if (rising && i > 0) {
      const u64 before = offsets[i - 1];
      bad |= offset < before || offset - before < least_gap;
      largest_gap = max(largest_gap, offset - before);
    }
    if (bad) fault = min(fault, i);
  }
  for (u32 distance = 1; distance < warp_size; distance *= 2) {
    largest_gap = max(largest_gap, __shfl_xor_sync(all_lanes, largest_gap, distance));
  }
  __syncthreads();
  if (lane_index() == 0) atomicMax(&findings.largest_gap, largest_gap);
  if (fault != no_fault) atomicMin(&findings.first_fault, fault);
  __syncthreads();
  if (threadIdx.x == 0) reports[blockIdx.x] = findings;
}

Findings inspect(const jobs::OffsetsJob& job, const Workspace& workspace) {
  const u64 blocks =
      std::min(divide_up(job.count, threads), Workspace::mailbox_bytes / sizeof(Findings));
  const std::span reports(reinterpret_cast<Findings*>(workspace.mailbox), blocks);
  launch(workspace, inspect_offsets, {blocks, threads}, job.entries, job.count,
         job.range != nullptr, job.least_gap, job.limit, reports.data());
  workspace.wait();

  Findings found = reports.front();
  for (const Findings& report : reports) {
    found.largest_gap = std::max(found.largest_gap, report.largest_gap);
    found.first_fault = std::min(found.first_fault, report.first_fault);
  }
  return found;
}

}  // namespace

cudaError_t probe_kernel_image() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, inspect_offsets);
}

}  // namespace lexrow::cuda

void lexrow::jobs::OffsetsJob::run(const cuda::Workspace& workspace) const {
  const cuda::Findings found = cuda::inspect(*this, workspace);
  if (found.first_fault != cuda::no_fault) {
    const char* problem = range == nullptr ? " points outside the table"
                          : least_gap > 0  ? " is out of range, or leaves no room for a terminator"
                                           : " is out of range, or below the one before it";
    reject(std::string(noun) + ' ' + std::to_string(found.first_fault) + problem);
  }
  if (range != nullptr) *range = {found.first, found.last, found.largest_gap};
}
