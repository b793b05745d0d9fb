// The one way that lexrow picks positions to sample, on the host and on the device. It holds no
// state, so threads can draw in any order, and the same seed gives the same positions every time.
#pragma once

#include "base/basics.hpp"

namespace lexrow::base {

/// A hash in which every bit of the result depends on every bit given.
LEXROW_HOST_DEVICE constexpr u64 mix(u64 bits) {
  bits = (bits ^ bits >> 32) * 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 29) * 0xD6E8FEB86659FD93;
  return bits ^ bits >> 32;
}

/// A position below `population` that looks random. It is 0 if the population is.
LEXROW_HOST_DEVICE constexpr u64 draw(u64 seed, u64 population) {
  return static_cast<u64>(__uint128_t{mix(seed + 1)} * population >> 64);
}

/// A stratified sample: the population is cut into `size` equal stretches, and one position is
/// drawn from each. Sorted input is therefore covered evenly, and a period in the input cannot
/// fall in step with the sample.
///
/// The positions never fall, and are distinct unless the sample is larger than the population.
struct Sample {
  u64 size;  ///< From 1 to 2^32.
  u64 population;
  u64 seed = 0;

  LEXROW_HOST_DEVICE constexpr u64 operator[](u64 i) const {
    return start(i) + draw(seed + population + i, start(i + 1) - start(i));
  }

  /// Of stretch i.
  [[nodiscard]] LEXROW_HOST_DEVICE constexpr u64 start(u64 i) const {
    return i * (population / size) + i * (population % size) / size;
  }
};

}  // namespace lexrow::base
