#pragma once

#include <cstring>

#include "base/basics.hpp"

namespace lexrow::jobs {

/// Entry i of an array. The host reads and writes at any alignment. Kernels get aligned arrays
/// only.
template <class T>
LEXROW_HOST_DEVICE T load(const u8* array, u64 i) {
#ifdef __CUDA_ARCH__
  return reinterpret_cast<const T*>(array)[i];
#else
  T value;
  std::memcpy(&value, array + i * sizeof(T), sizeof(T));
  return value;
#endif
}

template <class T>
LEXROW_HOST_DEVICE void store(u8* array, u64 i, T value) {
#ifdef __CUDA_ARCH__
  reinterpret_cast<T*>(array)[i] = value;
#else
  std::memcpy(array + i * sizeof(T), &value, sizeof(T));
#endif
}

/// The caller's array of 32- or 64-bit indices, offsets or counts. The width is a run-time value,
/// so that it does not multiply the instantiations of every algorithm.
struct Indices {
  u8* data = nullptr;
  u32 width = 0;  ///< 4 or 8 bytes.

  LEXROW_HOST_DEVICE explicit operator bool() const { return data != nullptr; }

  LEXROW_HOST_DEVICE Indices operator+(u64 count) const {
    return {data ? data + count * width : nullptr, width};
  }

  LEXROW_HOST_DEVICE u64 operator[](u64 i) const {
    return width == 4 ? load<u32>(data, i) : load<u64>(data, i);
  }

  LEXROW_HOST_DEVICE void set(u64 i, u64 value) const {
    width == 4 ? store(data, i, static_cast<u32>(value)) : store(data, i, value);
  }
};

/// What is known of rising offsets once they have been checked.
struct OffsetRange {
  u64 first = 0;
  u64 last = 0;
  u64 largest_gap = 0;  ///< No two neighbours are further apart.

  [[nodiscard]] LEXROW_HOST_DEVICE u64 size() const { return last - first; }
};

template <class Index>
Indices indices_at(Index* data) {
  return {reinterpret_cast<u8*>(data), sizeof(Index)};
}

}  // namespace lexrow::jobs
