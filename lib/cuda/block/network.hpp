// Comparator networks, built at compile time, for the items that one thread holds in registers.
#pragma once

#include "base/basics.hpp"

namespace lexrow::cuda::block {

struct Comparator {
  int low = 0;
  int high = 0;
};

struct Network {
  static constexpr int capacity = 191;  // What sorting 32 items takes.

  Comparator comparators[capacity]{};
  int size = 0;

  constexpr void add(int low, int high) { comparators[size++] = {low, high}; }
};

/// Batcher's merge exchange (Knuth, volume 3, algorithm 5.2.2M), which takes any number of items.
constexpr Network sorting_network(int items) {
  Network network;
  int top = 1;
  while (2 * top < items) top *= 2;
  for (int p = top; p > 0; p /= 2) {
    for (int q = top, r = 0, distance = p; distance > 0; distance = q - p, q /= 2, r = p) {
      for (int i = 0; i + distance < items; ++i) {
        if ((i & p) == r) network.add(i, i + distance);
      }
    }
  }
  return network;
}

/// By the zero-one principle it is enough to try every rotation of a run of ones.
constexpr bool sorts_bitonic_input(const Network& network, int items) {
  const u32 all = (1U << items) - 1;
  for (int ones = 1; ones < items; ++ones) {
    const u32 run = (1U << ones) - 1;
    for (int start = 0; start < items; ++start) {
      u32 bits = (run << start | run >> (items - start)) & all;
      for (int i = 0; i < network.size; ++i) {
        const auto [low, high] = network.comparators[i];
        if ((bits >> low & 1) > (bits >> high & 1)) bits ^= 1U << low | 1U << high;
      }
      if (bits != run << (items - ones)) return false;
    }
  }
  return true;
}

/// Sorts a bitonic sequence. Half cleaners split it while its length is even. The odd runs that
/// remain get a sorting network, less the comparators that bitonic input does not need.
constexpr Network bitonic_network(int items) {
  Network network;
  int run = items;
  for (; run % 2 == 0; run /= 2) {
    for (int i = 0; i < items; ++i) {
      if (i % run < run / 2) network.add(i, i + run / 2);
    }
  }
  Network odd = sorting_network(run);
  for (int i = 0; i < odd.size; ++i) {
    const Comparator comparator = odd.comparators[i];
    odd.comparators[i] = {};
    if (sorts_bitonic_input(odd, run)) continue;
    odd.comparators[i] = comparator;
    for (int start = 0; start < items; start += run) {
      network.add(start + comparator.low, start + comparator.high);
    }
  }
  return network;
}

}  // namespace lexrow::cuda::block
