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
static __constant__ double opaque_real_one = 1;

/// Data-centre GPUs compare or move a double in one instruction, on a pipe of its own.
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

/// Two parts that are the bits of a double. It must not be NaN.
struct RealItem : Item<2> {
  [[nodiscard]] __device__ double real() const { return __hiloint2double(part[1], part[0]); }

  __device__ bool operator<(const RealItem& other) const { return real() < other.real(); }

  __device__ void assign_if(bool condition, const RealItem& other) {
    double value = real();
    asm("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p mul.f64 %0, %2, %3; }"
        : "+d"(value)
        : "r"(u32{condition}), "d"(other.real()), "d"(opaque_real_one));
    part[0] = __double2loint(value);
    part[1] = __double2hiint(value);
  }
};

__device__ inline Item<2> make_item(u64 key) {
  return {{static_cast<u32>(key), static_cast<u32>(key >> 32)}};
}

__device__ inline Item<3> make_item(u64 key, u32 index) {
  return {{index, static_cast<u32>(key), static_cast<u32>(key >> 32)}};
}

/// Puts the smaller of two items in `low` and the larger in `high`.
template <bool UseMultiplier, class AnyItem>
__device__ void order(AnyItem& low, AnyItem& high) {
  if constexpr (AnyItem::parts == 1) {
    const u32 a = low.part[0];
    const u32 b = high.part[0];
    low.part[0] = min(a, b);
    high.part[0] = UseMultiplier ? low.part[0] * opaque_minus_one + (a * opaque_one + b) : max(a, b);
  } else {
    const bool swap = high < low;
    AnyItem smaller;
#pragma unroll
    for (int p = 0; p < AnyItem::parts; ++p) smaller.part[p] = swap ? high.part[p] : low.part[p];
    high.assign_if(swap, low);
    low = smaller;
  }
}

/// One thread's half of an exchange with another thread.
template <class AnyItem>
__device__ void keep(bool smaller, AnyItem& mine, const AnyItem& other) {
  mine.assign_if((other < mine) == smaller, other);
}

}  // namespace lexrow::cuda::block
