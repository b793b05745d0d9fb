// What the block sorts move: an unsigned integer of one to three registers, or a double.
//
// Integer comparisons and selections all issue to one pipe, which takes only every other cycle,
// while the multipliers beside it would idle. So a share of each exchange is written as a
// multiplication by a one that the compiler cannot see through.
#pragma once

#include "cuda/launch.cuh"

namespace lexrow::cuda::block {

static __constant__ u32 opaque_one = 1;
static __constant__ u32 opaque_minus_one = ~0U;

/// Data-centre GPUs compare two doubles in one instruction, on a pipe of its own.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
constexpr bool has_fast_doubles = true;
#else
constexpr bool has_fast_doubles = false;
#endif

template <int Parts>
struct Item {
  static constexpr int parts = Parts;
  u32 part[Parts];  ///< Least significant first.

  /// The two most significant parts.
  [[nodiscard]] __device__ u64 top() const { return u64{part[Parts - 1]} << 32 | part[Parts - 2]; }

  __device__ bool operator<(const Item& other) const {
    if constexpr (Parts == 1) {
      return part[0] < other.part[0];
    } else if constexpr (Parts == 2) {
      return top() < other.top();
    } else {
      return (top() < other.top()) | ((top() == other.top()) & (part[0] < other.part[0]));
    }
  }

  __device__ void assign_if(bool condition, const Item& other) {
#pragma unroll
    for (int p = 0; p < Parts; ++p) {
      asm("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p mul.lo.u32 %0, %2, %3; }"
          : "+r"(part[p])
          : "r"(u32{condition}), "r"(other.part[p]), "r"(opaque_one));
    }
  }
};

/// A double that is not NaN. It converts to and from its bits.
struct RealItem {
  static constexpr int parts = 2;
  double real;

  RealItem() = default;
  __device__ RealItem(Item<2> bits) { real = __longlong_as_double(bits.top()); }
  __device__ operator Item<2>() const {
    return {{static_cast<u32>(__double2loint(real)), static_cast<u32>(__double2hiint(real))}};
  }
};

__device__ inline Item<2> make_item(u64 key) {
  return {{static_cast<u32>(key), static_cast<u32>(key >> 32)}};
}

__device__ inline Item<3> make_item(u64 key, u32 index) {
  return {{index, static_cast<u32>(key), static_cast<u32>(key >> 32)}};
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
  Item<Parts> smaller;
#pragma unroll
  for (int p = 0; p < Parts; ++p) smaller.part[p] = swap ? high.part[p] : low.part[p];
  high.assign_if(swap, low);
  low = smaller;
}

template <bool UseMultiplier>
__device__ void order(RealItem& low, RealItem& high) {
  const double a = low.real;
  const double b = high.real;
  if constexpr (UseMultiplier) {
    // In one piece, or the halves of each double end up in registers that are not a pair.
    asm(R"({ .reg .pred swap; .reg .b32 a0, a1, b0, b1;
             setp.lt.f64 swap, %1, %2;
             selp.f64 %0, %1, %2, swap;
             mov.b64 {a0, a1}, %2;
             mov.b64 {b0, b1}, %1;
             @swap mul.lo.u32 b0, a0, %3;
             @swap mul.lo.u32 b1, a1, %3;
             mov.b64 %1, {b0, b1}; })"
        : "=&d"(low.real), "+d"(high.real)
        : "d"(a), "r"(opaque_one));
  } else {
    const bool swap = b < a;
    low.real = swap ? b : a;
    high.real = swap ? a : b;
  }
}

/// One thread's half of an exchange with another thread.
template <int Parts>
__device__ void keep(bool smaller, Item<Parts>& mine, const Item<Parts>& other) {
  mine.assign_if((other < mine) == smaller, other);
}

__device__ inline void keep(bool smaller, RealItem& mine, RealItem other) {
  if ((other.real < mine.real) == smaller) mine = other;
}

}  // namespace lexrow::cuda::block
