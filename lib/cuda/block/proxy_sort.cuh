// Sorts 64-bit items for about the price of 32-bit ones. The network moves a proxy of each item:
// its leading bits within the team's range, above its place in shared memory. Items whose proxies
// tie end up side by side, and a few exchanges between neighbours put them right.
#pragma once

#include "cuda/block/team_sort.cuh"

namespace lexrow::cuda::block {

/// Stretches the top parts of a team's items over 32 bits.
struct ProxyScale {
  u32 lowest = ~0U;
  u32 shift = 0;

  template <int N>
  __device__ ProxyScale(const Item<2> (&items)[N], u32 padding, u32 lanes) {
    u32 highest = 0;  // Less the padding, which wraps round to 0 and so does not widen the range.
#pragma unroll
    for (const Item<2>& item : items) {
      lowest = min(lowest, item.part[1]);
      highest = max(highest, item.part[1] - padding);
    }
    for (u32 distance = 1; distance < lanes; distance *= 2) {
      lowest = min(lowest, __shfl_xor_sync(all_lanes, lowest, distance));
      highest = max(highest, __shfl_xor_sync(all_lanes, highest, distance));
    }
    // The margin keeps the highest item's proxy from tying with all the padding.
    const u32 range = highest + padding + 1 - lowest;
    shift = __clz(max(range, range + range / 1024 + 1));
  }

  __device__ u32 operator()(const Item<2>& item) const {
    return __funnelshift_l(item.part[0], min(item.part[1] - lowest, ~0U >> shift), shift);
  }
};

template <int N>
__device__ bool warp_in_order(const Item<2> (&items)[N], u32 lanes) {
  const u64 before = __shfl_up_sync(all_lanes, items[N - 1].top(), 1, lanes);
  bool falls = (lane_index() & (lanes - 1)) != 0 && items[0].top() < before;
#pragma unroll
  for (int i = 1; i < N; ++i) falls |= items[i] < items[i - 1];
  return !__any_sync(all_lanes, falls);
}

/// Two steps of an odd-even transposition sort.
template <int N>
__device__ void exchange_neighbours(Item<2> (&items)[N], u32 lanes) {
#pragma unroll
  for (int i = 0; i < N; i += 2) order<false>(items[i], items[i + 1]);
#pragma unroll
  for (int i = 1; i + 1 < N; i += 2) order<false>(items[i], items[i + 1]);
  const u32 member = lane_index() & (lanes - 1);
  const Item<2> before = make_item(__shfl_up_sync(all_lanes, items[N - 1].top(), 1, lanes));
  const Item<2> after = make_item(__shfl_down_sync(all_lanes, items[0].top(), 1, lanes));
  if (member > 0) keep(false, items[0], before);
  if (member + 1 < lanes) keep(true, items[N - 1], after);
}

/// Where a team's items wait while their proxies are sorted: each in its own thread's strip.
template <int N>
struct WholeItems {
  using Stored = u64;
  Stored* stored;

  __device__ static u32 places(u32 lanes) { return lanes * (N + 1); }

  [[nodiscard]] __device__ u32 put(const Item<2>& item, u32 member, u32 i) const {
    stored[member * (N + 1) + i] = item.top();
    return member * (N + 1) + i;
  }
  [[nodiscard]] __device__ Item<2> get(u32 place) const { return make_item(stored[place]); }
};

/// Or, if the low part is a column, at that column. Then equal keys need no repair.
template <int N>
struct KeysByColumn {
  using Stored = u32;
  Stored* stored;

  __device__ static u32 places(u32 lanes) { return lanes * N; }

  [[nodiscard]] __device__ u32 put(const Item<2>& item, u32 /*member*/, u32 /*i*/) const {
    at(item.part[0]) = item.part[1];
    return item.part[0];
  }
  [[nodiscard]] __device__ Item<2> get(u32 column) const { return {{column, at(column)}}; }

 private:
  [[nodiscard]] __device__ u32& at(u32 column) const { return stored[column + column / warp_size]; }
};

/// For teams of up to a warp, every lane of which must call; `shared` is that warp's, with
/// `store_runs_bytes` for each lane. No item has a top part above `padding`. If too many proxies
/// tie, it returns false and leaves the items in some other order.
template <class Shelf, int N>
__device__ bool sort_by_proxy(Item<2> (&items)[N], u32 padding, u32 lanes, uint4* shared) {
  const u32 member = lane_index() & (lanes - 1);
  const Shelf shelf{reinterpret_cast<typename Shelf::Stored*>(shared) +
                    (lane_index() - member) * (N + 1)};
  const u32 place_mask = ~0U >> __clz(Shelf::places(lanes) - 1);
  const ProxyScale scale(items, padding, lanes);

  Item<1> proxies[N];
  __syncwarp();
#pragma unroll
  for (int i = 0; i < N; ++i) {
    proxies[i] = {{(scale(items[i]) & ~place_mask) | shelf.put(items[i], member, i)}};
  }
  __syncwarp();
  team_sort<Exchange::shuffles>(proxies, lanes);
#pragma unroll
  for (int i = 0; i < N; ++i) items[i] = shelf.get(proxies[i].part[0] & place_mask);

  if (warp_in_order(items, lanes)) return true;
#pragma unroll 1
  for (u32 pass = 0; pass < tuning::proxy_repair_passes; ++pass) {
    exchange_neighbours(items, lanes);
    if (warp_in_order(items, lanes)) return true;
  }
  return false;
}

}  // namespace lexrow::cuda::block
