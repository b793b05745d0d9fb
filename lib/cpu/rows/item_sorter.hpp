#pragma once

#include <array>
#include <span>

#include "base/scratch.hpp"
#include "cpu/rows/kernels.hpp"
#include "cpu/rows/quicksort.hpp"
#include "cpu/rows/tuning.hpp"

namespace lexrow::cpu::rows {

/// Sorts subarrays of any length on one thread. It partitions them into leaves, and holds each leaf
/// back until there are enough of about its length to fill the lanes of the network.
template <class Item>
class ItemSorter {
 public:
  /// Subarrays have at most `longest` items, and whole batches at most `batch_columns`.
  ItemSorter(const SortKernels<Item>& kernels, base::Scratch& scratch, u64 longest,
             u64 batch_columns);

  static u64 scratch_bytes(u64 lanes, u64 longest, u64 batch_columns);

  /// The subarray is sorted by the time that `finish` returns.
  void add(Subarray<Item> subarray);
  void finish();

  void sort_now(std::span<Item> items);

  /// For the caller's own batches.
  [[nodiscard]] u8* network() const { return network_.data(); }

 private:
  static constexpr u64 most_lanes = 16;

  struct Leaf {
    Item* items;
    u64 count;
  };

  /// Leaves that take the same number of the network's blocks.
  struct Bin {
    std::array<Leaf, most_lanes> leaves;
    u64 size = 0;
  };

  void partition_into_leaves(Subarray<Item> subarray, u32 steps_left);
  void put(Leaf leaf, Bin& bin);
  void sort_bin(Bin& bin);

  SortKernels<Item> kernels_;
  base::Buffer<u8> network_;
  base::Buffer<Item> padded_;
  std::array<Bin, longest_leaf / block_size> bins_;
};

}  // namespace lexrow::cpu::rows
