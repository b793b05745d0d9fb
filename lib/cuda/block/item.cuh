// What the block sorts move: an unsigned integer of one to four registers.
//
// Integer comparisons and selections all issue to one pipe, which takes only every other cycle,
// while the multipliers beside it would idle. So a share of each exchange is written as a
// multiplication by a one that the compiler cannot see through.
#pragma once

#include <type_traits>

#include "cuda/launch.cuh"

namespace lexrow::cuda::block {

static __constant__ u32 opaque_one = 1;
static __constant__ u32 opaque_minus_one = ~0U;

__device__ inline void move_if(bool condition, u32& to, u32 from) {
  asm("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p mul.lo.u32 %0, %2, %3; }"
      : "+r"(to)
      : "r"(u32{condition}), "r"(from), "r"(opaque_one));
}

template <int Parts>
struct alignas(Parts == 3 ? 4 : 4 * Parts) Item {
  using Number = std::conditional_t<Parts == 1, u32, std::conditional_t<Parts == 2, u64, u128>>;

  static constexpr int parts = Parts;
  u32 part[Parts];  ///< Least significant first.

  __device__ static Item of(Number number) {
    Item item;
#pragma unroll
    for (int p = 0; p < Parts; ++p) item.part[p] = number >> 32 * p;
    return item;
  }

  [[nodiscard]] __device__ Number number() const {
    Number number = 0;
#pragma unroll
    for (int p = 0; p < Parts; ++p) number |= Number{part[p]} << 32 * p;
    return number;
  }

  /// Padding: no item sorts after it.
  __device__ static Item last() {
    Item item;
#pragma unroll
    for (u32& part : item.part) part = ~0U;
    return item;
  }

  /// The two most significant parts.
  [[nodiscard]] __device__ u64 top() const { return u64{part[Parts - 1]} << 32 | part[Parts - 2]; }

  /// The two least significant parts.
  [[nodiscard]] __device__ u64 bottom() const { return u64{part[1]} << 32 | part[0]; }

  __device__ bool operator<(const Item& other) const {
    if constexpr (Parts == 1) {
      return part[0] < other.part[0];
    } else if constexpr (Parts == 2) {
      return top() < other.top();
    } else if constexpr (Parts == 3) {
      return (top() < other.top()) | ((top() == other.top()) & (part[0] < other.part[0]));
    } else {
      return number() < other.number();
    }
  }
};

__device__ inline Item<1> make_item(u32 key) { return {{key}}; }

__device__ inline Item<2> make_item(u64 key) {
  return {{static_cast<u32>(key), static_cast<u32>(key >> 32)}};
}

__device__ inline Item<3> make_item(u64 key, u32 index) {
  return {{index, static_cast<u32>(key), static_cast<u32>(key >> 32)}};
}

/// For ranking by counting. An item of one part is a bare key, so of two equal ones the earlier
/// goes first. Wider items hold their position, and are never equal.
template <int Parts>
__device__ bool comes_before(const Item<Parts>& a, bool a_is_earlier, const Item<Parts>& b) {
  return Parts == 1 && a_is_earlier ? !(b < a) : a < b;
}

/// Puts the smaller of two items in `low` and the larger in `high`.
template <bool UseMultiplier>
__device__ void order(Item<1>& low, Item<1>& high) {
  const u32 a = low.part[0];
  const u32 b = high.part[0];
  low.part[0] = min(a, b);
  high.part[0] = UseMultiplier ? low.part[0] * opaque_minus_one + (a * opaque_one + b) : max(a, b);
}

template <bool UseMultiplier, int Parts>
__device__ void order(Item<Parts>& low, Item<Parts>& high) {
  const bool swap = high < low;
#pragma unroll
  for (int p = 0; p < Parts; ++p) {
    const u32 smaller = swap ? high.part[p] : low.part[p];
    move_if(swap, high.part[p], low.part[p]);
    low.part[p] = smaller;
  }
}

template <int Parts>
__device__ void take_if(bool condition, Item<Parts>& mine, const Item<Parts>& other) {
#pragma unroll
  for (int p = 0; p < Parts; ++p) move_if(condition, mine.part[p], other.part[p]);
}

/// One thread's half of an exchange with another thread.
template <int Parts>
__device__ void keep(bool smaller, Item<Parts>& mine, const Item<Parts>& other) {
  take_if((other < mine) == smaller, mine, other);
}

}  // namespace lexrow::cuda::block
