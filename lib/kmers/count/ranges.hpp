// Cuts the keys into ranges that follow one another, so that their tables need no merge: for the
// passes of the CPU, for those of a GPU, and for several GPUs at once.
#pragma once

#include <algorithm>
#include <span>

#include "cpu/radix/record.hpp"

namespace lexrow::kmers {

/// It holds both of its bounds.
template <unsigned Limbs>
struct KmerRange {
  cpu::Record<Limbs> lowest;
  cpu::Record<Limbs> highest;
};

template <unsigned Limbs>
class RangePlanner {
 public:
  using Key = cpu::Record<Limbs>;

  struct Cut {
    KmerRange<Limbs> range;
    std::span<const Key> sample;  ///< The sampled keys above its lowest one.
  };

  /// The sample is sorted and lies within `whole`, and outlives the planner.
  RangePlanner(std::span<const Key> sample, const KmerRange<Limbs>& whole)
      : sample_(sample), rest_(whole) {}

  [[nodiscard]] bool done() const { return done_; }

  /// The next range, which spans `share` sampled keys or all that are left. It ends in front of a
  /// sampled key, so a key that is frequent starts a range.
  [[nodiscard]] Cut next(u64 share) const {
    const auto begin = std::upper_bound(sample_.begin(), sample_.end(), rest_.lowest);
    const auto end = begin + std::min<u64>(share, sample_.end() - begin);
    return {{rest_.lowest, end == sample_.end() ? rest_.highest : step(*end, -1)}, {begin, end}};
  }

  /// Goes on after a range that has been counted.
  void pass(const Cut& cut) {
    done_ = cut.range.highest.same_key(rest_.highest);
    rest_.lowest = step(cut.range.highest, 1);
  }

 private:
  /// Adds 1 or -1.
  static Key step(Key key, int by) {
    for (unsigned limb = Limbs; limb-- > 0;) {
      key.limbs[limb] += by;
      if (key.limbs[limb] != (by > 0 ? 0 : ~u64{0})) break;
    }
    return key;
  }

  std::span<const Key> sample_;
  KmerRange<Limbs> rest_;
  bool done_ = false;
};

}  // namespace lexrow::kmers
