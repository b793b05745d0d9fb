#include <algorithm>
#include <bit>

#include "cuda/block/collectives.cuh"
#include "cuda/words/context_model.cuh"
#include "cuda/words/tuning.hpp"

namespace lexrow::cuda {
namespace {

using Share = ContextModel::Share;

__global__ void count_symbols(Text text, WordSample sample, u32 context_bits, u32* counts) {
  if (thread_index() >= sample.count) return;
  // Lanes with the same cell add together: indentation would queue thousands at one address.
  const auto count = [=](u32 cell) {
    const u32 peers = __match_any_sync(__activemask(), cell);
    if (lane_index() + 1 == __ffs(peers)) atomicAdd(&counts[cell], __popc(peers));
  };
  visit_cells(text, text[sample[thread_index()]], context_bits, count, [] { return false; });
}

/// A warp turns the counts of one context into shares, in place.
__global__ void assign_shares(u32* cells) {
  constexpr u32 symbols = ContextModel::symbols;
  constexpr u32 steps = divide_up(symbols, warp_size);
  u32* const row = cells + thread_index() / warp_size * ContextModel::pitch;

  // 1. Read the counts.
  u32 counts[steps];
  u32 sum = 0;
  u32 distinct = 0;
#pragma unroll
  for (u32 step = 0; step < steps; ++step) {
    const u32 symbol = step * warp_size + lane_index();
    counts[step] = symbol < symbols ? row[symbol] : 0;
    sum += counts[step];
    distinct += counts[step] > 0 ? 1 : 0;
  }

  // 2. Half a count for each distinct symbol is spread over all, for those that the sample missed.
  // Each also gets one 65,536th outright, so that no share rounds to nothing.
  const u32 spread = block::sum_of_warp(distinct) + 1;
  const auto weight = [=](u64 count, u32 symbol) {
    return 2 * count * symbols + u64{spread} * symbol;
  };
  const u64 scale = (u64{0xFFFF - symbols} << 40) / weight(block::sum_of_warp(sum), symbols);
  const auto bound = [=](u32 count_below, u32 symbol) {
    return static_cast<u16>(symbol + (weight(count_below, symbol) * scale >> 40));
  };

  // 3. Lay the shares end to end.
  u32 earlier_steps = 0;
#pragma unroll
  for (u32 step = 0; step < steps; ++step) {
    const u32 symbol = step * warp_size + lane_index();
    const u32 through = earlier_steps + block::sum_through_lane(counts[step]);
    const Share share{bound(through - counts[step], symbol), bound(through, symbol + 1)};
    if (symbol < symbols) reinterpret_cast<Share*>(row)[symbol] = share;
    earlier_steps = __shfl_sync(all_lanes, through, warp_size - 1);
  }
}

}  // namespace

ContextModel learn_context_model(const Text& text, const WordList& words,
                                 const Workspace& workspace) {
  const u32 contexts =
      std::min(std::bit_floor(words.count / tuning::words_per_context), tuning::most_contexts);
  const WordSample sample{words, contexts * tuning::samples_per_context};
  ContextModel model{workspace.take_zeroed<Share>(u64{contexts} * ContextModel::pitch),
                     static_cast<u32>(std::countr_zero(contexts))};
  u32* const cells = reinterpret_cast<u32*>(model.shares.data());
  launch(workspace, count_symbols, grid_for(sample.count, 128), text, sample, model.context_bits,
         cells);
  launch(workspace, assign_shares, grid_for(u64{contexts} * warp_size), cells);
  return model;
}

}  // namespace lexrow::cuda
