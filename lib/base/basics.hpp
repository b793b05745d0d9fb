// Integer names and arithmetic that host and device code share.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define LEXROW_HOST_DEVICE __host__ __device__
#else
#define LEXROW_HOST_DEVICE
#endif

namespace lexrow {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

LEXROW_HOST_DEVICE constexpr u64 divide_up(u64 value, u64 divisor) {
  return (value + divisor - 1) / divisor;
}

LEXROW_HOST_DEVICE constexpr u64 round_up(u64 value, u64 multiple) {
  return divide_up(value, multiple) * multiple;
}

LEXROW_HOST_DEVICE inline u64 swap_bytes(u64 value) {
#ifdef __CUDA_ARCH__
  return u64{__byte_perm(value, 0, 0x0123)} << 32 | __byte_perm(value >> 32, 0, 0x0123);
#else
  return __builtin_bswap64(value);
#endif
}

}  // namespace lexrow
