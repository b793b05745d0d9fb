#pragma once

#include <cstddef>
#include <span>
#include <string>

#include <lexrow/array.hpp>

#include "rows/numbers.hpp"
#include "support/guarded_buffer.hpp"

namespace lexrow::test {

/// A guarded buffer of numbers whose type is a run-time value.
class NumberBuffer {
 public:
  NumberBuffer(Memory memory, const NumberType& type, std::span<const Bits> values,
               std::size_t shift)
      : type_(type), bytes_(memory, pack(type, values), shift) {}

  /// For outputs: every entry is `untouched`.
  NumberBuffer(Memory memory, const NumberType& type, std::size_t size, std::size_t shift)
      : type_(type), bytes_(memory, size * type.size, shift) {}

  [[nodiscard]] Array array() const {
    return {static_cast<void*>(bytes_.data()), type_.type, bytes_.size() / type_.size};
  }

  [[nodiscard]] std::string difference_from(std::span<const Bits> expected) const {
    return difference(type_, bytes_.read(), expected);
  }

 private:
  NumberType type_;
  GuardedBuffer<std::uint8_t> bytes_;
};

}  // namespace lexrow::test
