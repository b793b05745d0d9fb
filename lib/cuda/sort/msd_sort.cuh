// The GPU's one large sort: `sort_leaves(partition(source, ...), sink, ...)`.
//
// It orders items of one to four registers. A sorted sample gives the splitters, one to three MSD
// partitions cut the items into leaves, and a block sorts each leaf. The first partition can make
// the items as it reads them and the block sorts write the result, so 100M items take three trips
// through memory. The sample decides only how even the leaves are. The host never waits.
#pragma once

#include <utility>

#include "cuda/sort/leaves.cuh"
#include "cuda/sort/partition.cuh"

namespace lexrow::cuda::sort {

/// Sorts a sample, and writes every `step`-th item of it to `splitters`, from the second on.
template <int Parts>
void choose_splitters(Buffer<Item<Parts>> sample, u32 step, Item<Parts>* splitters,
                      const Workspace& workspace);

/// It also sets the outer splitters and clears the counters, which spares launches.
template <class Source, int Parts = Source::parts>
__global__ void draw_sample(const __grid_constant__ Source source, base::Sample sample,
                            Splitter<Parts>* drawn, Splitter<Parts>* splitters, u32 leaves,
                            u32* counters, u32 counter_count) {
  const u64 i = thread_index();
  if (i >= sample.size) return;
  if (i < counter_count) counters[i] = 0;
  if (i == 0) {
    splitters[0] = {};
    splitters[leaves] = Splitter<Parts>::last();
  }
  if constexpr (Parts > 1) {
    drawn[i] = source(sample[i]);
  } else {
    // No two salts are equal, and those of any stretch of the sample are spread evenly.
    drawn[i] = {{static_cast<u32>(i * 0x9E3779B9), source(sample[i]).part[0]}};
  }
}

/// Cuts the source's `count` items into leaves. Items of several parts must all differ. `input` is
/// freed once the source has been read.
template <class Source, int Parts = Source::parts>
// NOLINTNEXTLINE(misc-no-recursion): for the sample.
Leaves<Parts> partition(const Source& source, u32 count, Budget budget, const Workspace& workspace,
                        Buffer<Item<Parts>> input = {}) {
  const Levels plan(count, Parts, budget, input.size(), workspace);
  u64 counters = 0;
  for (const Level& level : plan.levels) counters += level.counters();
  Leaves<Parts> leaves{count, std::move(input), workspace.take<Splitter<Parts>>(plan.leaves() + 1),
                       workspace.take<u32>(counters)};
  leaves.unused_counters = leaves.counters.data();
  leaves.layout.room = count;

  const base::Sample sample = plan.sample(count, workspace);
  auto drawn = workspace.take<Splitter<Parts>>(sample.size);
  launch(workspace, draw_sample<Source>, grid_for(sample.size, 128), source, sample, drawn.data(),
         leaves.splitters.data(), plan.leaves(), leaves.counters.data(), counters);
  choose_splitters(std::move(drawn), plan.samples_each, leaves.splitters.data(), workspace);

  for (const Level& level : plan.levels) {
    if (level.batch < level.groups) {
      leaves.pending = level;
      break;
    }
    auto items = workspace.take<Item<Parts>>(level.capacity);
    const Groups all{0, level.groups};
    leaves.layout = level.groups == 1
                        ? partition_batch(source, leaves, level, all, items.data(), workspace)
                        : partition_again(leaves, level, all, items.data(), workspace);
    leaves.items = std::move(items);
  }
  return leaves;
}

/// `partition` for items that lie in scratch.
template <int Parts>
Leaves<Parts> partition_stored(Buffer<Item<Parts>> items, Budget budget,
                               const Workspace& workspace);

/// Calls `sink(rank, item, the item before it)` for every item. That before the very first is 0.
template <int Parts, class Sink>
void sort_leaves(Leaves<Parts> leaves, const Sink& sink, const Workspace& workspace) {
  if (!leaves.pending) {
    return launch_leaves(leaves.items.data(), leaves.layout, leaves.splitters.data(),
                         leaves.splitters.size() - 1, sink, workspace);
  }
  const Level level = *leaves.pending;
  const auto items = workspace.take<Item<Parts>>(level.capacity);
  for (u32 first = 0; first < level.groups; first += level.batch) {
    const Groups batch{first, std::min(level.batch, level.groups - first)};
    const Layout layout = partition_again(leaves, level, batch, items.data(), workspace);
    launch_leaves(items.data(), layout, &leaves.splitters[u64{first} * level.ways],
                  batch.count * level.ways, sink, workspace);
  }
}

}  // namespace lexrow::cuda::sort
