#pragma once

#include <algorithm>
#include <atomic>
#include <numeric>
#include <span>
#include <vector>

#include "cpu/radix/distribute.hpp"
#include "cpu/radix/splitters.hpp"
#include "cpu/team.hpp"

namespace lexrow::cpu {

/// Records divided into buckets that one thread each can sort within its cache.
///
/// The input is cut into tiles. A thread makes a tile's records and stores them grouped by bucket,
/// so a bucket is one run in every tile. Each record is written to main memory once and read once,
/// and needs no second array.
template <class R>
class Partition {
 public:
  /// `make(tile, records)` writes the records of a tile, at most `tile_size`, and returns their
  /// number. All tiles together have at most `capacity`.
  template <class Make>
  Partition(const Splitters<R>& splitters, u64 tiles, u64 tile_size, u64 capacity, const Team& team,
            const Make& make)
      : buckets_(splitters.buckets()),
        records_(team.scratch().take<R>(capacity)),
        run_starts_(team.scratch().take<u32>(tiles * (buckets_ + 1))),
        tiles_(tiles),
        starts_(buckets_ + 1) {
    const TeamBuffers<R> unsorted(team, tile_size);
    const TeamBuffers<u16> bucket_of(team, tile_size);
    std::atomic<u64> used = 0;
    team.for_each(tiles, [&](u64 tile, unsigned member) {
      const u64 count = make(tile, unsorted[member]);
      tiles_[tile] = records_.data() + used.fetch_add(count);
      store(tile, {unsorted[member], count}, splitters, bucket_of[member]);
    });
    sum_runs(team);
  }

  /// The number of buckets to sample for, when `count` records are to be divided.
  static u64 buckets_for(u64 count, u64 fewest) {
    return std::min(std::bit_ceil(std::max(count * sizeof(R) / tuning::bucket_bytes, fewest)),
                    tuning::most_buckets);
  }

  /// Runs shorter than a few cache lines would be slow to gather.
  static u64 tile_size_for(u64 count) {
    return std::max<u64>(buckets_for(count, 1) * tuning::run_bytes / sizeof(R),
                         tuning::smallest_tile);
  }

  [[nodiscard]] u64 tiles() const { return tiles_.size(); }

  /// The number of records in the buckets before this one, which may be one past the last.
  [[nodiscard]] u64 start(u64 bucket) const { return starts_[bucket]; }
  [[nodiscard]] u64 size(u64 bucket) const { return starts_[bucket + 1] - starts_[bucket]; }

  [[nodiscard]] std::span<const R> run(u64 tile, u64 bucket) const {
    const u32* const starts = run_starts(tile) + bucket;
    return {tiles_[tile] + starts[0], tiles_[tile] + starts[1]};
  }

  /// Copies out a bucket's records, in the order that they were made in.
  void gather(u64 bucket, R* records) const {
    constexpr u64 ahead = 4;
    for (u64 tile = 0; tile < tiles(); ++tile) {
      if (tile + 3 * ahead < tiles()) __builtin_prefetch(run_starts(tile + 3 * ahead) + bucket);
      if (tile + ahead < tiles()) {
        const std::span<const R> next = run(tile + ahead, bucket);
        prefetch(next.data(), std::min(next.size_bytes(), 2 * tuning::run_bytes));
      }
      records = std::ranges::copy(run(tile, bucket), records).out;
    }
  }

 private:
  static void prefetch(const void* data, u64 size) {
    for (u64 i = 0; i < size; i += 64) __builtin_prefetch(static_cast<const u8*>(data) + i);
  }

  [[nodiscard]] u32* run_starts(u64 tile) const { return &run_starts_[tile * (buckets_ + 1)]; }

  void store(u64 tile, std::span<const R> records, const Splitters<R>& splitters, u16* bucket_of) {
    // Counted one place up, the cursors end as the starts of the runs.
    u32* const cursors = run_starts(tile) + 1;
    R* const stored = tiles_[tile];
    std::fill_n(cursors - 1, buckets_ + 1, 0);
    constexpr u64 step = 32;
    for (u64 begin = 0; begin < records.size(); begin += step) {
      const u64 count = std::min(step, records.size() - begin);
      prefetch(stored + begin, count * sizeof(R));  // The scatter below would miss at random.
      splitters.classify(&records[begin], count, bucket_of + begin);
    }
    const auto bucket = [=](u64 i) { return bucket_of[i]; };
    count_digits(records.size(), cursors, bucket);
    std::exclusive_scan(cursors, cursors + buckets_, cursors, u32{0});
    distribute(records.size(), cursors, bucket,
               [=](u64 i, u64 place) { stored[place] = records[i]; });
  }

  void sum_runs(const Team& team) {
    team.for_ranges(buckets_ + 1, 128, [&](u64 begin, u64 end) {
      for (u64 tile = 0; tile < tiles(); ++tile) {
        const u32* const starts = run_starts(tile);
        for (u64 bucket = begin; bucket < end; ++bucket) starts_[bucket] += starts[bucket];
      }
    });
  }

  u64 buckets_;
  base::Buffer<R> records_;
  base::Buffer<u32> run_starts_;
  std::vector<R*> tiles_;
  std::vector<u64> starts_;
};

}  // namespace lexrow::cpu
