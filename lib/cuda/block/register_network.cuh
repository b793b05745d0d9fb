// Runs a comparator network on the items in one thread's registers.
#pragma once

#include <utility>

#include "cuda/block/item.cuh"
#include "cuda/block/network.hpp"
#include "cuda/block/tuning.hpp"

namespace lexrow::cuda::block {

template <int N, bool Bitonic>
struct RegisterNetwork {
  static constexpr Network network = Bitonic ? bitonic_network(N) : sorting_network(N);

  template <int I>
  static constexpr int low = network.comparators[I].low;
  template <int I>
  static constexpr int high = network.comparators[I].high;

  template <int Parts, int... I>
  __device__ static void run(Item<Parts> (&items)[N], std::integer_sequence<int, I...> /*steps*/) {
    (order<(I % 8 < tuning::multiplier_eighths)>(items[low<I>], items[high<I>]), ...);
  }

  template <int Parts>
  __device__ static void run(Item<Parts> (&items)[N]) {
    run(items, std::make_integer_sequence<int, network.size>{});
  }
};

}  // namespace lexrow::cuda::block
