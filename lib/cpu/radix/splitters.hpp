#pragma once

#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

#include "cpu/radix/radix_sorter.hpp"

namespace lexrow::cpu {

/// Divides the keys into buckets of about equal size, whatever their distribution. A key too
/// frequent to share a bucket gets its own, which needs no sorting. Both ideas are those of IPS⁴o.
template <class R>
class Splitters {
 public:
  static constexpr u64 samples_per_bucket = tuning::samples_per_bucket;

  /// Makes at most one bucket for every `samples_per_bucket` records of the sample.
  Splitters(std::vector<R> sample, const RadixSorter<R>& sorter) {
    for (R& record : sample) record = record.key();
    sorter.sort(sample.data(), std::vector<R>(sample.size()).data(), sample.size());
    pick(sample);
    build_index();
  }

  /// Takes each bucket's lowest key. They rise from 0.
  explicit Splitters(std::vector<R> lowest) : lowest_(std::move(lowest)) { build_index(); }

  [[nodiscard]] u64 buckets() const { return buckets_; }

  /// No record of the bucket is below this one.
  [[nodiscard]] const R& lowest(u64 bucket) const { return lowest_[bucket]; }

  /// Whether `lowest(bucket)` is the only key that the bucket can hold.
  [[nodiscard]] bool has_one_key(u64 bucket) const {
    R next = lowest_[bucket];
    if (!advance(next)) return true;
    return bucket + 1 < buckets() && next.same_key(lowest_[bucket + 1]);
  }

  /// Writes the bucket of each record. Several are searched for together to hide the latency.
  void classify(const R* records, u64 count, u16* buckets) const {
    constexpr unsigned together = 8;
    u64 i = 0;
    for (; i + together <= count; i += together) search<together>(records + i, buckets + i);
    for (; i < count; ++i) search<1>(records + i, buckets + i);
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

  /// Cuts the range of the splitters' first limbs into equal cells.
  [[nodiscard]] u64 cell_of(const R& record) const {
    return (std::clamp(record.limbs[0], least_, most_) - least_) >> shift_;
  }

  /// A search starts at the first bucket that reaches into the record's cell, and takes as many
  /// steps as the most crowded cell needs: one or two, unless the keys are very uneven.
  void build_index() {
    buckets_ = lowest_.size();
    least_ = lowest_[buckets_ > 1].limbs[0];
    most_ = lowest_.back().limbs[0];
    shift_ = std::bit_width((most_ - least_) / (buckets_ * tuning::cells_per_bucket));
    first_bucket_.resize(cell_of(lowest_.back()) + 1);
    for (u64 bucket = 1; bucket < buckets_; ++bucket) ++first_bucket_[cell_of(lowest_[bucket])];
    first_step_ = std::bit_floor(std::ranges::max(first_bucket_));
    std::exclusive_scan(first_bucket_.begin(), first_bucket_.end(), first_bucket_.begin(), u16{0});
    lowest_.resize(buckets_ + 2 * first_step_, R(lowest_.back()));  // For searches that overshoot.
  }

  template <unsigned Count>
  void search(const R* records, u16* found) const {
    u64 buckets[Count];
#pragma GCC unroll 8
    for (unsigned i = 0; i < Count; ++i) buckets[i] = first_bucket_[cell_of(records[i])];
    for (u64 step = first_step_; step > 0; step /= 2) {
      const R* const probes = &lowest_[step];
#pragma GCC unroll 8
      for (unsigned i = 0; i < Count; ++i) {
        buckets[i] += step & (u64{records[i] < probes[buckets[i]]} - 1);
      }
    }
#pragma GCC unroll 8
    for (unsigned i = 0; i < Count; ++i) found[i] = std::min(buckets[i], buckets_ - 1);
  }

  u64 buckets_ = 0;
  std::vector<R> lowest_;
  u64 least_ = 0;
  u64 most_ = 0;
  unsigned shift_ = 0;
  std::vector<u16> first_bucket_;  // Of each cell.
  u64 first_step_ = 0;
};

}  // namespace lexrow::cpu
