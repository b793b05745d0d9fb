#pragma once

#include "cuda/block/collectives.cuh"

namespace lexrow::cuda::block {

/// Cuts a range of keys of 32, 64 or 128 bits into equal bins.
template <class Key>
struct KeyScale {
  Key lowest;
  u32 dropped_bits = 0;  ///< So that the range fits 32 bits.
  u32 factor;

  __device__ KeyScale(Bounds<Key> bounds, u32 bins) : lowest(bounds.lowest) {
    const Key range = bounds.highest - bounds.lowest;
    if constexpr (sizeof(Key) == 8) dropped_bits = 32 - __clz(range >> 32);
    if constexpr (sizeof(Key) == 16) dropped_bits = bit_width(range >> 32);
    // A little short of the last bin's end, to leave room for rounding.
    const float span = static_cast<float>(bins) * 0x0.FFFp32F;
    factor = __float2uint_rz(__fdividef(span, static_cast<u32>(range >> dropped_bits) + 1.0F));
  }

  /// A fixed-point number: the key's bin in the top 32 bits, and how far into that bin it lies in
  /// the bottom 32.
  __device__ u64 operator()(Key key) const {
    return u64{static_cast<u32>((key - lowest) >> dropped_bits)} * factor;
  }
};

}  // namespace lexrow::cuda::block
