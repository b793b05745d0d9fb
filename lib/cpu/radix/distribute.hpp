#pragma once

#include <array>

#include "core/basics.hpp"

namespace lexrow::cpu {

/// The inner loop of a counting sort. Calls `put(i, place)` for each i below `count`, where the
/// place is the next one of the cursor `digit(i)`.
template <unsigned Step = 4, class Cursor, class Digit, class Put>
[[gnu::always_inline]] inline void distribute(u64 count, Cursor* cursors, Digit digit, Put put) {
  // A processor may hold loads back until it knows where every earlier store goes. So each step
  // has its loads first, and the stores that depend on them last.
  u64 first = 0;
  for (; first + Step <= count; first += Step) {
    std::array<u64, Step> places;
#pragma GCC unroll 8
    for (u64 i = 0; i < Step; ++i) places[i] = digit(first + i);
#pragma GCC unroll 8
    for (u64& place : places) place = cursors[place]++;
#pragma GCC unroll 8
    for (u64 i = 0; i < Step; ++i) put(first + i, places[i]);
  }
  for (; first < count; ++first) put(first, cursors[digit(first)]++);
}

/// Adds to `counts` how often each digit occurs.
template <unsigned Step = 4, class Cursor, class Digit>
[[gnu::always_inline]] inline void count_digits(u64 count, Cursor* counts, Digit digit) {
  distribute<Step>(count, counts, digit, [](u64 /*i*/, u64 /*place*/) {});
}

}  // namespace lexrow::cpu
