#include <bit>
#include <cuda/std/functional>

#include <cub/device/device_scan.cuh>

#include "cuda/sort/msd_sort.cuh"
#include "cuda/words/ranks.hpp"

namespace lexrow::cuda {
namespace {

/// The source and the sink. An item is a word's position, at the very top, and its rank.
struct RankItems {
  static constexpr int parts = 2;
  Ranking ranking;
  const u32* runs;  ///< By place.
  u32 shift;
  jobs::Indices ranks;

  __device__ block::Item<2> operator()(u32 place) const {
    return {{runs[place], ranking[place] << shift}};
  }

  __device__ void operator()(u32 position, const block::Item<2>& item,
                             const block::Item<2>& /*before*/) const {
    ranks.set(position, item.part[0]);
  }
};

}  // namespace

bool sorting_beats_scattering(const Ranking& ranking) {
  return ranking.count >= tuning::least_sorted_ranks && ranking.count <= most_for_cub;
}

void write_ranks_in_order(const Ranking& ranking, const u8* is_first, jobs::Indices ranks,
                          const Workspace& workspace) {
  const auto runs = workspace.take<u32>(ranking.count);
  run_cub(workspace, [&](void* storage, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveScan(storage, bytes, is_first + 1, runs.data(),
                                          ::cuda::std::plus<u32>{}, u32{0},
                                          static_cast<int>(ranking.count), workspace.stream);
  });
  const RankItems items{ranking, runs.data(), static_cast<u32>(std::countl_zero(ranking.count - 1)),
                        ranks};
  // The order, the marks and the runs take up to 14 of a word's 40 bytes.
  const sort::Budget budget{u64{ranking.count} * 25, true};
  sort::sort_leaves(sort::partition(items, ranking.count, budget, workspace), items, workspace);
}

}  // namespace lexrow::cuda
