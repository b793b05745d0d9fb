#pragma once

#include <algorithm>
#include <bit>
#include <span>
#include <vector>

#include "cpu/radix/radix_sorter.hpp"

namespace lexrow::cpu {

/// Divides the keys into buckets of about equal size, whatever their distribution. A key too
/// frequent to share a bucket gets its own, which needs no sorting. Both ideas are those of IPS⁴o.
template <class R>
class Splitters {
 public:
  static constexpr u64 samples_per_bucket = 8;

  /// Makes at most one bucket for every `samples_per_bucket` records of the sample.
  Splitters(std::vector<R> sample, const RadixSorter<R>& sorter) {
    for (R& record : sample) record = record.key();
    sorter.sort(sample.data(), std::vector<R>(sample.size()).data(), sample.size());
    pick(sample);
    build_tree();
  }

  [[nodiscard]] u64 buckets() const { return lowest_.size(); }

  /// No record of the bucket is below this one.
  [[nodiscard]] const R& lowest(u64 bucket) const { return lowest_[bucket]; }

  /// Whether `lowest(bucket)` is the only key that the bucket can hold.
  [[nodiscard]] bool has_one_key(u64 bucket) const {
    R next = lowest_[bucket];
    if (!advance(next)) return true;
    return bucket + 1 < buckets() && next.same_key(lowest_[bucket + 1]);
  }

  /// Writes the bucket of each record. Several descend the tree together to hide its latency.
  void classify(const R* records, u64 count, u16* buckets) const {
    constexpr unsigned together = 8;
    u64 i = 0;
    for (; i + together <= count; i += together) descend<together>(records + i, buckets + i);
    for (; i < count; ++i) descend<1>(records + i, buckets + i);
  }

 private:
  /// Steps to the next key, and returns false if there is none.
  static bool advance(R& key) {
    u64 step = R::payload_mask + 1;
    for (unsigned limb = R::limb_count; limb-- > 0; step = 1) {
      key.limbs[limb] += step;
      if (key.limbs[limb] != 0) return true;
    }
    return false;
  }

  void pick(const std::vector<R>& sorted) {
    lowest_.push_back(R{});
    const auto add = [&](const R& key) {
      if (lowest_.back() < key) lowest_.push_back(key);
    };
    for (u64 i = samples_per_bucket; i < sorted.size(); i += samples_per_bucket) {
      R key = sorted[i];
      add(key);
      const bool frequent = i > samples_per_bucket && key.same_key(sorted[i - samples_per_bucket]);
      if (frequent && advance(key)) add(key);
    }
  }

  /// The children of node i are 2i and 2i + 1. Spare nodes repeat the last splitter.
  void build_tree() {
    levels_ = std::bit_width(buckets() - 1);
    tree_.resize(u64{1} << levels_);
    for (u64 node = 1; node < tree_.size(); ++node) {
      const unsigned height = levels_ - std::bit_width(node);
      const u64 bucket = ((2 * node + 1) << height) - tree_.size();
      tree_[node] = lowest_[std::min(bucket, buckets() - 1)];
    }
  }

  template <unsigned Count>
  void descend(const R* records, u16* found) const {
    u64 nodes[Count];
    std::fill_n(nodes, Count, 1);
    for (unsigned level = 0; level < levels_; ++level) {
#pragma GCC unroll 8
      for (unsigned i = 0; i < Count; ++i) {
        nodes[i] = 2 * nodes[i] + 1 - (records[i] < tree_[nodes[i]]);
      }
    }
    for (unsigned i = 0; i < Count; ++i) {
      found[i] = std::min(nodes[i] - tree_.size(), buckets() - 1);
    }
  }

  std::vector<R> lowest_;
  std::vector<R> tree_;
  unsigned levels_ = 0;
};

/// The place of sample `i` of `samples` among `count`: one from each stretch, at an irregular
/// offset so that periodic input cannot fool it.
inline u64 sample_place(u64 i, u64 samples, u64 count) {
  const u64 scrambled = (i + count) * 0x9E3779B97F4A7C15;
  const u64 fraction = (scrambled ^ scrambled >> 29) * 0xBF58476D1CE4E5B9 >> 32;
  return static_cast<u64>((u128{i << 32 | fraction} * count >> 32) / samples);
}

}  // namespace lexrow::cpu
