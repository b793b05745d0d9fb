#pragma once

#include "base/basics.hpp"

namespace lexrow::base {

/// The first number from `low` up to `high` that is not `before`, or `high`.
template <class Before>
LEXROW_HOST_DEVICE u64 partition_point(u64 low, u64 high, const Before& before) {
  while (low < high) {
    const u64 middle = low + (high - low) / 2;
    if (before(middle)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

}  // namespace lexrow::base
