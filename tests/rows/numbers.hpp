// Test data of every number type, held as bit patterns so that one test serves them all.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <lexrow/array.hpp>
#include <lexrow/rows.hpp>

namespace lexrow::test {

using Bits = std::uint64_t;
using Bytes = std::vector<std::uint8_t>;

struct NumberType {
  const char* name;
  Type type;
  std::size_t size;
  bool is_signed;
  int mantissa_bits;  ///< 0 for an integer type.

  [[nodiscard]] Bits sign() const { return Bits{1} << (8 * size - 1); }
  [[nodiscard]] Bits ones() const { return sign() | (sign() - 1); }
  [[nodiscard]] Bits infinity() const { return sign() - (Bits{1} << mantissa_bits); }
};

inline constexpr NumberType int8{"int8", Type::int8, 1, true, 0};
inline constexpr NumberType uint8{"uint8", Type::uint8, 1, false, 0};
inline constexpr NumberType int16{"int16", Type::int16, 2, true, 0};
inline constexpr NumberType uint16{"uint16", Type::uint16, 2, false, 0};
inline constexpr NumberType float16{"float16", Type::float16, 2, true, 10};
inline constexpr NumberType bfloat16{"bfloat16", Type::bfloat16, 2, true, 7};
inline constexpr NumberType int32{"int32", Type::int32, 4, true, 0};
inline constexpr NumberType uint32{"uint32", Type::uint32, 4, false, 0};
inline constexpr NumberType float32{"float32", Type::float32, 4, true, 23};
inline constexpr NumberType int64{"int64", Type::int64, 8, true, 0};
inline constexpr NumberType uint64{"uint64", Type::uint64, 8, false, 0};
inline constexpr NumberType float64{"float64", Type::float64, 8, true, 52};

inline constexpr std::array all_types{int8,  uint8,  int16,   uint16, float16, bfloat16,
                                      int32, uint32, float32, int64,  uint64,  float64};
inline constexpr std::array one_type_of_each_size{int8, float16, float32, float64};
inline constexpr std::array index_types{uint32, int64, int32, uint64};

inline constexpr std::array<RowOptions, 4> all_orders{
    {{}, {.descending = true}, {.nan_first = true}, {.descending = true, .nan_first = true}}};

enum class Content {
  mixed,     ///< Random bit patterns, special values and repeats.
  random,    ///< Random bit patterns.
  special,   ///< Zeros, NaNs with payloads, infinities, denormals and the ends of the range.
  few,       ///< Three values.
  close,     ///< Values that differ in their last bits only.
  clusters,  ///< Two far-apart groups of close values.
  rising,
  falling,
  sawtooth,  ///< Rises and starts again every 128 values, in step with the groups of a selection.
};

inline constexpr std::array all_contents{Content::mixed,  Content::random,  Content::special,
                                         Content::few,    Content::close,   Content::clusters,
                                         Content::rising, Content::falling, Content::sawtooth};

/// Among them is whichever value sorts last, in every order.
std::vector<Bits> special_values(const NumberType& type);

/// The same arguments give the same values.
std::vector<Bits> make_values(const NumberType& type, Content content, std::size_t count);

Bytes pack(const NumberType& type, std::span<const Bits> values);

/// Empty if the two are equal, and otherwise the first entry in which they differ.
std::string difference(const NumberType& type, const Bytes& actual, std::span<const Bits> expected);

std::string describe(const NumberType& type, const RowOptions& options);

}  // namespace lexrow::test
