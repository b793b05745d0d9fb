#pragma once

#include <algorithm>
#include <bit>
#include <utility>

#include "cpu/radix/record.hpp"
#include "cpu/radix/small_sort.hpp"

namespace lexrow::cpu {

/// A serial MSD radix sort for records that fit the cache. Each digit is cut from the range that a
/// group's keys really span, so bits that they share cost nothing.
template <class R>
class RadixSorter {
 public:
  explicit RadixSorter(InstructionSet instruction_set)
      : small_sort_(choose_small_sort<R>(instruction_set)) {}

  /// `spare` has room for `count` records.
  void sort(R* records, R* spare, u64 count) const {
    if (count <= largest_small_sort) return sort_small(records, records, count);
    sort_large(records, spare, records, count, 0);
  }

 private:
  // Measured on Zen 3.
  static constexpr unsigned widest_digit = 11;
  static constexpr unsigned largest_batch = 16;

  struct Digit {
    unsigned limb = 0;
    unsigned shift = 0;
    u64 least = 0;
    u64 values = 1;  ///< 1 if all keys are equal.

    u64 operator()(const R& record) const {
      return (record.limbs[R::limb_count == 1 ? 0 : limb] >> shift) - least;
    }
  };

  static Digit choose_digit(const R* records, u64 count, unsigned first_limb) {
    for (unsigned limb = first_limb; limb < R::limb_count; ++limb) {
      u64 least = ~u64{0};
      u64 most = 0;
      for (u64 i = 0; i < count; ++i) {
        least = std::min(least, records[i].limbs[limb]);
        most = std::max(most, records[i].limbs[limb]);
      }
      const int lowest_shift = limb + 1 == R::limb_count ? R::payload_bits : 0;
      if (least >> lowest_shift == most >> lowest_shift) continue;
      const int bits = std::min<int>(std::bit_width(count), widest_digit);
      const unsigned shift = std::max<int>(lowest_shift, int(std::bit_width(most - least)) - bits);
      return {limb, shift, least >> shift, (most >> shift) - (least >> shift) + 1};
    }
    return {};
  }

  /// The records move from `from` to `other` and back with each pass, and end in `result`, which is
  /// one of the two. They agree in the limbs before `first_limb`.
  void sort_large(R* from, R* other, R* result, u64 count, unsigned first_limb) const {
    const Digit digit = choose_digit(from, count, first_limb);
    if (digit.values == 1) {
      if (from != result) std::copy_n(from, count, result);
      return;
    }

    u64 ends[(1 << widest_digit) + 1];
    std::fill_n(ends, digit.values, 0);
    for (u64 i = 0; i < count; ++i) ++ends[digit(from[i])];
    for (u64 value = 0, sum = 0; value < digit.values; ++value) {
      sum += std::exchange(ends[value], sum);
    }
    for (u64 i = 0; i < count; ++i) other[ends[digit(from[i])]++] = from[i];

    // Neighbouring groups are already in order, so one small sort takes a batch of tiny ones.
    u64 batch = 0;
    for (u64 value = 0, begin = 0; value < digit.values; begin = ends[value++]) {
      const u64 end = ends[value];
      if (end - batch <= largest_batch) continue;
      sort_small(other + batch, result + batch, begin - batch);
      batch = end - begin <= largest_batch ? begin : end;
      if (end - begin > largest_small_sort) {
        sort_large(other + begin, from + begin, result + begin, end - begin, digit.limb);
      } else if (batch == end) {
        sort_small(other + begin, result + begin, end - begin);
      }
    }
    sort_small(other + batch, result + batch, count - batch);
  }

  void sort_small(const R* from, R* to, u64 count) const {
    if (count > 2) return small_sort_(from, to, count);
    if (count == 0) return;
    const R pair[2] = {from[0], from[count - 1]};
    const bool swapped = pair[1] < pair[0];
    to[0] = pair[swapped];
    to[count - 1] = pair[!swapped];
  }

  SmallSort small_sort_;
};

}  // namespace lexrow::cpu
