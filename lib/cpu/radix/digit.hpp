// Two ways to cut a radix sort's digit from the bits in which some records differ.
#pragma once

#include <algorithm>
#include <bit>

#include "base/basics.hpp"

namespace lexrow::cpu {

/// Neighbouring bits, from the highest that varies down.
class FieldDigit {
 public:
  FieldDigit(u64 varying, int most_bits)
      : shift_(std::max(int(std::bit_width(varying)) - most_bits, std::countr_zero(varying)) % 64),
        mask_(varying >> shift_ << shift_) {}

  [[nodiscard]] u64 mask() const { return mask_; }
  u64 operator()(u64 limb) const { return (limb & mask_) >> shift_; }

 private:
  int shift_;
  u64 mask_;
};

#ifdef __x86_64__
/// The highest bits that vary, wherever they lie: 11 bits hold two letters or three decimal digits.
/// It needs BMI2. Assembly lets it inline into code that is compiled for every x86-64.
class GatheredDigit {
 public:
  GatheredDigit(u64 varying, int most_bits) {
    u64 count = 0;
    asm("popcnt %1, %0" : "=r"(count) : "r"(varying) : "cc");
    const u64 highest = ~u64{0} << std::max(int(count) - most_bits, 0);
    asm("pdep %2, %1, %0" : "=r"(mask_) : "r"(highest), "r"(varying));
  }

  [[nodiscard]] u64 mask() const { return mask_; }

  u64 operator()(u64 limb) const {
    asm("pext %1, %0, %0" : "+r"(limb) : "r"(mask_));
    return limb;
  }

 private:
  u64 mask_ = 0;
};
#else
using GatheredDigit = FieldDigit;
#endif

}  // namespace lexrow::cpu
