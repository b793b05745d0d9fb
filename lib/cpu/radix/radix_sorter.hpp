#pragma once

#include <algorithm>
#include <bit>
#include <numeric>

#include "cpu/instruction_set.hpp"
#include "cpu/radix/digit.hpp"
#include "cpu/radix/distribute.hpp"
#include "cpu/radix/record.hpp"
#include "cpu/radix/small_sort.hpp"
#include "cpu/tuning.hpp"

namespace lexrow::cpu {

/// A serial radix sort for records that fit the cache. Two counting passes order them by the
/// highest bits that vary, enough of them to tell most records apart. The few runs that this leaves
/// out of order are then sorted in the same way.
template <class R>
class RadixSorter {
 public:
  explicit RadixSorter(InstructionSet instruction_set)
      : small_sort_(choose_small_sort<R>(instruction_set)),
        gathers_bits_(gathers_bits_quickly(instruction_set)) {}

  /// `spare` has room for `count` records.
  void sort(R* records, R* spare, u64 count) const {
    if (count <= largest_small_sort) return sort_small(records, count);
    const R sorted_bits = gathers_bits_ ? sort_by_two_digits<GatheredDigit>(records, spare, count)
                                        : sort_by_two_digits<FieldDigit>(records, spare, count);
    sort_runs(records, spare, count, sorted_bits);
  }

 private:
  static R varying_bits(const R* records, u64 count) {
    R varying{};
    for (u64 i = 1; i < count; ++i) {
      for (unsigned limb = 0; limb < R::limb_count; ++limb) {
        varying.limbs[limb] |= records[i].limbs[limb] ^ records[0].limbs[limb];
      }
    }
    return varying.key();
  }

  /// A digit of a record.
  template <class Digit>
  struct Pass {
    unsigned limb;
    Digit digit;

    /// Removes its bits from `varying`.
    static Pass take(R& varying, int bits) {
      unsigned limb = 0;
      while (limb + 1 < R::limb_count && varying.limbs[limb] == 0) ++limb;
      const Digit digit(varying.limbs[limb], bits);
      varying.limbs[limb] ^= digit.mask();
      return {limb, digit};
    }

    [[gnu::noinline]] void run(const R* from, R* to, u64 count) const {
      if (digit.mask() == 0) return void(std::copy_n(from, count, to));
      const auto digit_of = [from, *this](u64 i) { return digit(from[i].limbs[limb]); };
      const u64 values = digit(digit.mask()) + 1;
      u64 cursors[1 << tuning::widest_digit];
      std::fill_n(cursors, values, 0);
      count_digits(count, cursors, digit_of);
      std::exclusive_scan(cursors, cursors + values, cursors, u64{0});
      distribute(count, cursors, digit_of, [=](u64 i, u64 place) { to[place] = from[i]; });
    }
  };

  /// Returns the bits that it went by.
  template <class Digit>
  static R sort_by_two_digits(R* records, R* spare, u64 count) {
    R varying = varying_bits(records, count);
    const int bits =
        std::min((int(std::bit_width(count)) + tuning::surplus_bits) / 2, tuning::widest_digit);
    const auto high = Pass<Digit>::take(varying, bits);
    if (high.digit.mask() == 0) return {};
    const auto low = Pass<Digit>::take(varying, bits);
    low.run(records, spare, count);
    high.run(spare, records, count);
    R used{};
    used.limbs[high.limb] |= high.digit.mask();
    used.limbs[low.limb] |= low.digit.mask();
    return used;
  }

  /// Sorts the runs that agree in `bits`. It looks for disorder and not for the runs themselves, so
  /// repeats of one key cost no branch.
  void sort_runs(R* records, R* spare, u64 count, const R bits) const {
    for (u64 end = 1; end < count; ++end) {
      if (!(records[end] < records[end - 1])) [[likely]]
        continue;
      const R member = records[end];
      u64 begin = end - 1;
      while (begin > 0 && member.agrees(records[begin - 1], bits)) --begin;
      ++end;
      while (end < count && member.agrees(records[end], bits)) ++end;
      sort(records + begin, spare, end - begin);
    }
  }

  void sort_small(R* records, u64 count) const {
    if (count > 2) return small_sort_(records, records, count);
    if (count < 2) return;
    const R pair[2] = {records[0], records[1]};
    const bool swapped = pair[1] < pair[0];
    records[0] = pair[swapped];
    records[1] = pair[!swapped];
  }

  SmallSort small_sort_;
  bool gathers_bits_;
};

}  // namespace lexrow::cpu
