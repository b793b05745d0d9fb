#include "cpu/rows/item_sorter.hpp"

#include <algorithm>
#include <limits>
#include <span>
#include <utility>

namespace lexrow::cpu::rows {
namespace {

static_assert(longest_leaf >= shortest_partition && longest_leaf % block_size == 0);

u64 leaf_columns(u64 longest) { return round_up(std::min(longest, longest_leaf), block_size); }

u64 network_size(u64 longest, u64 batch_columns) {
  return network_bytes(std::max(leaf_columns(longest), batch_columns));
}

}  // namespace

template <class Item>
ItemSorter<Item>::ItemSorter(const SortKernels<Item>& kernels, base::Scratch& scratch, u64 longest,
                             u64 batch_columns)
    : kernels_(kernels),
      network_(scratch.take<u8>(network_size(longest, batch_columns))),
      padded_(scratch.take<Item>(kernels.lanes * leaf_columns(longest))) {}

template <class Item>
u64 ItemSorter<Item>::scratch_bytes(u64 lanes, u64 longest, u64 batch_columns) {
  return network_size(longest, batch_columns) + lanes * leaf_columns(longest) * sizeof(Item);
}

template <class Item>
void ItemSorter<Item>::add(Subarray<Item> subarray) {
  partition_into_leaves(subarray, subarray.step_limit());
}

template <class Item>
void ItemSorter<Item>::finish() {
  Bin mixed;
  for (auto bin = bins_.rbegin(); bin != bins_.rend(); ++bin) {
    while (bin->size > 0) put(bin->leaves[--bin->size], mixed);
  }
  if (mixed.size > 0) sort_bin(mixed);
}

template <class Item>
void ItemSorter<Item>::sort_now(std::span<Item> items) {
  if (items.size() < shortest_lone_batch) return std::sort(items.begin(), items.end());
  add({items.data(), items.size(), items.size()});
  finish();
}

template <class Item>
void ItemSorter<Item>::partition_into_leaves(Subarray<Item> subarray, u32 steps_left) {
  while (subarray.needs_sorting()) {
    if (subarray.count <= longest_leaf) {
      return put({subarray.items, subarray.count}, bins_[(subarray.count - 1) / block_size]);
    }
    if (steps_left-- == 0) return std::sort(subarray.items, subarray.items + subarray.count);
    const auto [low, high] = split(subarray, [&](Item pivot) {
      return kernels_.partition(subarray.items, subarray.count, pivot);
    });
    partition_into_leaves(low, steps_left);
    subarray = high;
  }
}

template <class Item>
void ItemSorter<Item>::put(Leaf leaf, Bin& bin) {
  bin.leaves[bin.size++] = leaf;
  if (bin.size == kernels_.lanes) sort_bin(bin);
}

template <class Item>
void ItemSorter<Item>::sort_bin(Bin& bin) {
  const std::span leaves(bin.leaves.data(), std::exchange(bin.size, 0));
  u64 columns = 0;
  for (const Leaf& leaf : leaves) columns = std::max(columns, leaf.count);
  columns = round_up(columns, section_bytes / sizeof(Item));

  // Padding equals the largest item bit for bit, so it does not matter which of them is kept.
  Item* const padded = padded_.data();
  std::fill_n(padded, kernels_.lanes * columns, std::numeric_limits<Item>::max());
  for (u64 i = 0; i < leaves.size(); ++i) {
    std::copy_n(leaves[i].items, leaves[i].count, padded + i * columns);
  }
  auto* const bytes = reinterpret_cast<u8*>(padded);
  const u64 pitch = columns * sizeof(Item);
  kernels_.sort_batches({bytes, pitch, bytes, pitch, kernels_.lanes, columns, columns, network()});
  for (u64 i = 0; i < leaves.size(); ++i) {
    std::copy_n(padded + i * columns, leaves[i].count, leaves[i].items);
  }
}

template class ItemSorter<i32>;
template class ItemSorter<i64>;

}  // namespace lexrow::cpu::rows
