#pragma once

#include <lexrow/context.hpp>

#include "cpu/radix/record.hpp"

namespace lexrow::cpu {

inline constexpr unsigned largest_small_sort = 32;

/// Sorts from 1 to `largest_small_sort` records. `to` may be `from`.
using SmallSort = void (*)(const void* from, void* to, unsigned count);

/// The vector code for records of that many limbs, or null if there is none.
SmallSort find_rank_sort(unsigned limbs, InstructionSet instruction_set);

template <class R>
void insertion_sort(const void* from, void* to, unsigned count) {
  R* const sorted = static_cast<R*>(to);
  for (unsigned i = 0; i < count; ++i) {
    const R record = static_cast<const R*>(from)[i];
    unsigned place = i;
    for (; place > 0 && record < sorted[place - 1]; --place) sorted[place] = sorted[place - 1];
    sorted[place] = record;
  }
}

template <class R>
SmallSort choose_small_sort(InstructionSet instruction_set) {
  const SmallSort rank_sort = find_rank_sort(R::limb_count, instruction_set);
  return rank_sort != nullptr ? rank_sort : insertion_sort<R>;
}

}  // namespace lexrow::cpu
