// The expected results, from comparing values with std::stable_sort. It shares no code with the
// library.
#pragma once

#include <span>
#include <vector>

#include <lexrow/rows.hpp>

#include "rows/numbers.hpp"

namespace lexrow::test {

struct SortedRow {
  std::vector<Bits> order;
  std::vector<Bits> values_in_order;  ///< What an argsort writes: ties keep their places.
  std::vector<Bits> values;           ///< What a value sort writes: ties go by their bits.
};

/// Sorts the whole row, whatever `options.top` is.
SortedRow sort_by_value(const NumberType& type, std::span<const Bits> row,
                        const RowOptions& options);

/// What a fresh `GuardedBuffer` holds.
inline constexpr Bits untouched = 0x5B5B5B5B5B5B5B5B;

}  // namespace lexrow::test
