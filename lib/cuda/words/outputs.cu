#include <algorithm>

#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>

#include "cuda/launch.cuh"
#include "cuda/words/match.cuh"
#include "cuda/words/outputs.hpp"
#include "cuda/words/ranks.hpp"

namespace lexrow::cuda {
namespace {

/// Reads only the words that the marks leave open.
__global__ void mark_first_copies(Text text, Ranking ranking, u8* is_first) {
  const u64 step = u64{gridDim.x} * blockDim.x;
  for (u64 rank = thread_index(); rank - lane_index() < ranking.count; rank += step) {
    Mark mark = Mark::differs;
    if (rank > 0 && rank < ranking.count) {
      mark = ranking.marks ? ranking.marks[ranking.descending ? ranking.count - rank : rank]
                           : Mark::tied;
    }
    if (__any_sync(all_lanes, mark == Mark::tied)) {
      const jobs::Word word = mark == Mark::tied ? text[ranking[rank]] : jobs::Word{};
      const jobs::Word before = mark == Mark::tied ? text[ranking[rank - 1]] : jobs::Word{};
      const u64 size = word.size == before.size ? word.size : 0;
      const u64 match = match_length(text, word.bytes, before.bytes, size);
      if (match < max(word.size, before.size)) mark = Mark::differs;
    }
    if (rank < ranking.count) is_first[rank] = mark == Mark::differs;
  }
}

}  // namespace

void write_order(const Ranking& ranking, jobs::Indices order, const Workspace& workspace) {
  for_each(workspace, ranking.count, [=] __device__(u64 i) { order.set(i, ranking[i]); });
}

void permute_offsets(const Ranking& ranking, jobs::Indices offsets, const Workspace& workspace) {
  const auto copy = workspace.take<u8>(u64{ranking.count} * offsets.width);
  workspace.copy(copy.data(), offsets.data, copy.size());
  const jobs::Indices unsorted{copy.data(), offsets.width};
  for_each(workspace, ranking.count,
           [=] __device__(u64 i) { offsets.set(i, unsorted[ranking[i]]); });
}

u64 write_distinct(const Text& text, const Ranking& ranking, const jobs::WordJob& job,
                   const Workspace& workspace) {
  const auto is_first = workspace.take<u8>(u64{ranking.count} + 1);
  const auto run_starts = workspace.take<u32>(ranking.count);
  const auto run_count = workspace.take<u32>(1);
  launch(workspace, mark_first_copies, grid_for(divide_up(ranking.count, 8)), text, ranking,
         is_first.data());

  u32 runs = 0;
  for (u64 rank = 0; rank < ranking.count; rank += most_for_cub) {
    const int count = std::min(most_for_cub, ranking.count - rank);
    run_cub(workspace, [&](void* storage, std::size_t& bytes) {
      return cub::DeviceSelect::Flagged(storage, bytes, thrust::counting_iterator<u32>(rank),
                                        is_first.data() + rank, run_starts.data() + runs,
                                        run_count.data(), count, workspace.stream);
    });
    runs += workspace.fetch(run_count.data());
  }

  const u32* starts = run_starts.data();
  const jobs::Indices first = job.first;
  const jobs::Indices counts = job.counts;
  const jobs::Indices ranks = job.ranks;
  for_each(workspace, first ? runs : 0, [=] __device__(u64 run) {
    first.set(run, ranking[starts[run]]);
    if (counts) counts.set(run, (run + 1 < runs ? starts[run + 1] : ranking.count) - starts[run]);
  });
  if (ranks && sorting_beats_scattering(ranking)) {
    write_ranks_in_order(ranking, is_first.data(), ranks, workspace);
    return runs;
  }
  // Neighbouring places search alike, so this costs less than the scattered write.
  for_each(workspace, ranks ? ranking.count : 0, [=] __device__(u64 place) {
    ranks.set(ranking[place], last_start_up_to(starts, runs, place));
  });
  return runs;
}

}  // namespace lexrow::cuda
