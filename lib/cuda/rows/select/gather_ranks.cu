#include <algorithm>

#include "cuda/launch.cuh"
#include "cuda/rows/select/kernels.hpp"

namespace lexrow::cuda {
namespace {

/// The ranks travel as an argument, so that a graph can capture them.
struct Ranks {
  static constexpr u32 most = 256;
  u64 at[most];
  u32 count;
};

template <class Value>
__global__ void gather_ranks_kernel(Batch batch, const __grid_constant__ Ranks ranks, u64 first) {
  const u64 row = thread_index() / ranks.count;
  const u32 i = thread_index() % ranks.count;
  if (row >= batch.rows) return;
  reinterpret_cast<Value*>(batch.output.values)[row * batch.output.values_stride + first + i] =
      reinterpret_cast<const Value*>(
          batch.input.values)[row * batch.input.values_stride + ranks.at[i]];
}

}  // namespace

void gather_ranks(const Batch& batch, std::span<const std::size_t> ranks,
                  const Workspace& workspace) {
  for (u64 first = 0; first < ranks.size(); first += Ranks::most) {
    Ranks some{.count = static_cast<u32>(std::min<u64>(Ranks::most, ranks.size() - first))};
    std::copy_n(&ranks[first], some.count, some.at);
    jobs::with_key_type(batch.type, [&]<class Value>(Value) {
      launch(workspace, gather_ranks_kernel<Value>, grid_for(batch.rows * some.count), batch, some,
             first);
    });
  }
}

}  // namespace lexrow::cuda
