// Maps every number type to unsigned keys of the same size whose rising order is the order asked
// for. Sorts are then instantiated per key width, not per type, direction and place of NaN.
#pragma once

#include <type_traits>

#include <lexrow/array.hpp>

#include "base/basics.hpp"

namespace lexrow::jobs {

constexpr u32 size_of(Type type) {
  switch (type) {
    case Type::int8:
    case Type::uint8:
      return 1;
    case Type::int16:
    case Type::uint16:
    case Type::float16:
    case Type::bfloat16:
      return 2;
    case Type::int32:
    case Type::uint32:
    case Type::float32:
      return 4;
    default:
      return 8;
  }
}

/// 0 for an integer type.
constexpr u32 mantissa_bits(Type type) {
  switch (type) {
    case Type::float16:
      return 10;
    case Type::bfloat16:
      return 7;
    case Type::float32:
      return 23;
    case Type::float64:
      return 52;
    default:
      return 0;
  }
}

constexpr bool is_unsigned(Type type) {
  return type == Type::uint8 || type == Type::uint16 || type == Type::uint32 ||
         type == Type::uint64;
}

/// Calls `function` with a zero of the unsigned type that is as wide as `type`.
template <class Function>
void with_key_type(Type type, Function&& function) {
  switch (size_of(type)) {
    case 1:
      return function(u8{});
    case 2:
      return function(u16{});
    case 4:
      return function(u32{});
    default:
      return function(u64{});
  }
}

/// The usual sign flip leaves negative NaNs below every number and positive NaNs above. A wrapping
/// addition then carries one of the two runs round to the other end, and loses no bits.
template <class Key>
struct KeyCodec {
  static constexpr Key ones = static_cast<Key>(~Key{0});
  static constexpr Key sign = ones ^ (ones >> 1);

  Key negative_flip = 0;  ///< Flipped in values whose sign bit is set.
  Key flip = 0;           ///< Flipped in every value.
  Key rotation = 0;
  Key magnitude = ones;  ///< The bits that tell zero and NaN from other values.
  Key infinity = ones;   ///< Any larger magnitude is NaN.

  constexpr KeyCodec(Type type, bool descending, bool nan_first) {
    flip = (is_unsigned(type) ? 0 : sign) ^ (descending ? ones : 0);
    if (mantissa_bits(type) == 0) return;
    const auto nans = static_cast<Key>((u64{1} << mantissa_bits(type)) - 1);
    negative_flip = magnitude = ones ^ sign;
    infinity = magnitude ^ nans;
    rotation = nan_first ? nans : static_cast<Key>(0 - nans);
  }

  /// One to one, so equal values with different bits get one fixed order.
  [[nodiscard]] LEXROW_HOST_DEVICE constexpr Key encode(Key bits) const {
    return (flip_negative(bits) ^ flip) + rotation;
  }

  [[nodiscard]] LEXROW_HOST_DEVICE constexpr Key decode(Key key) const {
    return flip_negative(static_cast<Key>(key - rotation) ^ flip);
  }

  /// For argsort: both zeros become one value and all NaNs another, so that they tie.
  [[nodiscard]] LEXROW_HOST_DEVICE constexpr Key fold(Key bits) const {
    const Key size = bits & magnitude;
    return size == 0 ? 0 : size > infinity ? magnitude : bits;
  }

  [[nodiscard]] LEXROW_HOST_DEVICE constexpr Key encode_folded(Key bits) const {
    return encode(fold(bits));
  }

  /// Whether other bits may have the same folded key.
  [[nodiscard]] LEXROW_HOST_DEVICE constexpr bool is_folded(Key bits) const {
    return static_cast<Key>((bits & magnitude) - 1) >= infinity;
  }

  /// How far the key of a value may lie from `key`, if either is the other's folded key.
  [[nodiscard]] LEXROW_HOST_DEVICE constexpr Key fold_distance(Key key) const {
    const Key size = decode(key) & magnitude;
    return size > infinity ? ones : size == 0 && magnitude != ones;
  }

  /// Makes `fold` change nothing, so that code written for an argsort can serve a value sort.
  constexpr void stop_folding() { magnitude = infinity = ones; }

 private:
  [[nodiscard]] LEXROW_HOST_DEVICE constexpr Key flip_negative(Key bits) const {
    const auto negative = static_cast<std::make_signed_t<Key>>(bits) >> (8 * sizeof(Key) - 1);
    return bits ^ (static_cast<Key>(negative) & negative_flip);
  }
};

}  // namespace lexrow::jobs
