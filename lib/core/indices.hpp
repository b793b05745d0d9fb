#pragma once

#include <cstring>

#include "core/basics.hpp"

namespace lexrow::core {

/// The caller's array of 32- or 64-bit indices, offsets or counts. The width is a run-time value,
/// so that it does not multiply the instantiations of every algorithm.
///
/// The host reads and writes it at any alignment. Kernels get aligned arrays only.
struct Indices {
  u8* data = nullptr;
  u32 width = 0;  ///< 4 or 8 bytes.

  LEXROW_HOST_DEVICE explicit operator bool() const { return data != nullptr; }

  LEXROW_HOST_DEVICE Indices operator+(u64 count) const {
    return {data ? data + count * width : nullptr, width};
  }

  LEXROW_HOST_DEVICE u64 operator[](u64 i) const {
    return width == 4 ? load<u32>(i) : load<u64>(i);
  }

  LEXROW_HOST_DEVICE void set(u64 i, u64 value) const {
    width == 4 ? store(i, static_cast<u32>(value)) : store(i, value);
  }

 private:
  template <class T>
  LEXROW_HOST_DEVICE T load(u64 i) const {
#ifdef __CUDA_ARCH__
    return reinterpret_cast<const T*>(data)[i];
#else
    T value;
    std::memcpy(&value, data + i * sizeof(T), sizeof(T));
    return value;
#endif
  }

  template <class T>
  LEXROW_HOST_DEVICE void store(u64 i, T value) const {
#ifdef __CUDA_ARCH__
    reinterpret_cast<T*>(data)[i] = value;
#else
    std::memcpy(data + i * sizeof(T), &value, sizeof(T));
#endif
  }
};

}  // namespace lexrow::core
