#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>

#include "cuda/launch.cuh"
#include "cuda/words/match.cuh"
#include "cuda/words/outputs.hpp"

namespace lexrow::cuda {
namespace {

/// Each thread fills one aligned chunk of the output, from as many words as it spans.
__global__ void gather_kernel(Text text, Ranking ranking, u8* sorted, u32 skew) {
  const u64 width = text.table.width;
  const u64 chunk_begin = thread_index() * chunk_size;
  const u64 begin = max(chunk_begin, u64{skew}) - skew;
  const u64 end = min(chunk_begin + chunk_size - skew, ranking.count * width);
  if (begin >= end) return;

  const u32 size = end - begin;
  __uint128_t bytes = 0;
  u64 rank = begin / width;
  for (u64 filled = 0, at = begin - rank * width; filled < size; filled += width - at, at = 0) {
    const Chunk chunk = load_chunk(text, text[ranking[rank++]], at);
    bytes |= (__uint128_t{chunk.back} << 64 | chunk.front) << 8 * filled;
  }
  if (size == chunk_size) {
    *reinterpret_cast<__uint128_t*>(sorted + begin) = bytes;
  } else {
    for (u32 i = 0; i < size; ++i) sorted[begin + i] = bytes >> 8 * i;
  }
}

__global__ void mark_first_copies(Text text, Ranking ranking, u8* is_first) {
  const u64 rank = min(thread_index(), u64{ranking.count} - 1);
  const core::Word word = text[ranking[rank]];
  const core::Word before = text[ranking[rank == 0 ? 0 : rank - 1]];
  const bool same_size = thread_index() == rank && word.size == before.size;
  const u64 match = match_length(text, word.bytes, before.bytes, same_size ? word.size : 0);
  if (thread_index() == rank) is_first[rank] = rank == 0 || !same_size || match < word.size;
}

}  // namespace

void write_order(const Ranking& ranking, core::Indices order, const Workspace& workspace) {
  for_each(workspace, ranking.count, [=] __device__(u64 i) { order.set(i, ranking[i]); });
}

void permute_offsets(const Ranking& ranking, core::Indices offsets, const Workspace& workspace) {
  const auto copy = workspace.take<u8>(u64{ranking.count} * offsets.width);
  workspace.copy(copy.data(), offsets.data, copy.size());
  const core::Indices unsorted{copy.data(), offsets.width};
  for_each(workspace, ranking.count,
           [=] __device__(u64 i) { offsets.set(i, unsorted[ranking[i]]); });
}

void gather_words(const Text& text, const Ranking& ranking, u8* sorted,
                  const Workspace& workspace) {
  const u64 size = ranking.count * text.table.width;
  const auto copy = workspace.take<u8>(sorted == text.table.bytes ? size : 0);
  u8* target = copy.size() > 0 ? copy.data() : sorted;
  const u32 skew = reinterpret_cast<std::uintptr_t>(target) % chunk_size;
  launch(workspace, gather_kernel, grid_for(divide_up(skew + size, chunk_size)), text, ranking,
         target, skew);
  workspace.copy(sorted, copy.data(), copy.size());
}

u64 write_distinct(const Text& text, const Ranking& ranking, core::Indices first,
                   core::Indices counts, const Workspace& workspace) {
  const auto is_first = workspace.take<u8>(ranking.count);
  const auto run_starts = workspace.take<u32>(ranking.count);
  const auto run_count = workspace.take<u32>(1);
  launch(workspace, mark_first_copies, grid_for(ranking.count), text, ranking, is_first.data());
  run_cub(workspace, [&](void* storage, std::size_t& bytes) {
    return cub::DeviceSelect::Flagged(storage, bytes, thrust::counting_iterator<u32>(0),
                                      is_first.data(), run_starts.data(), run_count.data(),
                                      ranking.count, workspace.stream);
  });

  const u32 runs = workspace.fetch(run_count.data());
  const u32* starts = run_starts.data();
  for_each(workspace, runs, [=] __device__(u64 run) {
    first.set(run, ranking[starts[run]]);
    counts.set(run, (run + 1 < runs ? starts[run + 1] : ranking.count) - starts[run]);
  });
  return runs;
}

}  // namespace lexrow::cuda
