#pragma once

#include <array>

#include "base/basics.hpp"

namespace lexrow::cpu {

/// The inner loop of a counting sort. Calls `put(i, place)` for each i below `count`, where the
/// place is the next one of the cursor `digit(i)`.
template <class Cursor, class Digit, class Put>
[[gnu::always_inline]] inline void distribute(u64 count, Cursor* cursors, Digit digit, Put put) {
  // A processor may hold loads back until it knows where every earlier store goes. So each step
  // has its loads first, and the stores that depend on them last.
  constexpr u64 step = 4;
  u64 first = 0;
  for (; first + step <= count; first += step) {
    std::array<u64, step> places;
#pragma GCC unroll 4
    for (u64 i = 0; i < step; ++i) places[i] = digit(first + i);
#pragma GCC unroll 4
    for (u64& place : places) place = cursors[place]++;
#pragma GCC unroll 4
    for (u64 i = 0; i < step; ++i) put(first + i, places[i]);
  }
  for (; first < count; ++first) put(first, cursors[digit(first)]++);
}

/// Adds to `counts` how often each digit occurs.
template <class Cursor, class Digit>
[[gnu::always_inline]] inline void count_digits(u64 count, Cursor* counts, Digit digit) {
  distribute(count, counts, digit, [](u64 /*i*/, u64 /*place*/) {});
}

}  // namespace lexrow::cpu
