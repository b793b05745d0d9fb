#pragma once

#include <algorithm>
#include <atomic>
#include <cstring>
#include <vector>

#include "cpu/radix/partition.hpp"
#include "kmers/count/packed_reads.hpp"
#include "kmers/count/ranges.hpp"
#include "kmers/count/scanner.hpp"
#include "kmers/parts.hpp"

namespace lexrow::kmers {

/// One pass over the reads, which counts the k-mers of a range. They are extracted straight into
/// the buckets of a partition. The buckets are then sorted and counted in waves, each of which
/// makes one batch.
///
/// The range's lowest k-mer is counted as it is met and takes no room, however frequent it is.
template <unsigned Limbs>
class KmerPass {
 public:
  using Kmer = Record<Limbs>;

  static u64 samples_for(u64 capacity) {
    return cpu::Partition<Kmer>::buckets_for(capacity, fewest_buckets) *
           cpu::Splitters<Kmer>::samples_per_bucket;
  }

  /// Reads all the k-mers in, unless there are more than `capacity`.
  KmerPass(const PackedReads& reads, const KmerJob& job, const KmerRange<Limbs>& range,
           std::vector<Kmer> sample, u64 capacity, const cpu::HostWorkspace& workspace)
      : reads_(reads),
        job_(job),
        range_(range),
        capacity_(capacity),
        workspace_(workspace),
        stride_(
            std::min(divide_up(cpu::Partition<Kmer>::tile_size_for(capacity), PackedBlock::letters),
                     reads.blocks())),
        full_tile_(stride_ * PackedBlock::letters * 3 / 4),
        team_(workspace, std::min(sample.size() / samples_per_thread,
                                  capacity / full_tile_ / tiles_per_thread)),
        sorter_(workspace.instruction_set),
        splitters_(std::move(sample), sorter_),
        partition_(splitters_,
                   std::min(capacity / full_tile_ + 1, divide_up(reads.blocks(), stride_)),
                   full_tile_ + stride_ * PackedBlock::letters, capacity, team_,
                   [this](u64 /*tile*/, Kmer* kmers) { return fill_tile(kmers); }) {}

  [[nodiscard]] bool overflowed() const { return extracted_ > capacity_; }

  void count(const KmerCounter::Sink& sink) const {
    if (const u64 count = lowest_count_; count > 0) {
      sink({job_.k, range_.lowest.limbs, {&count, 1}});
    }
    if (extracted_ == 0) return;
    u64 largest = 0;
    for (u64 i = 0; i < splitters_.buckets(); ++i) largest = std::max(largest, most_distinct(i));
    const cpu::TeamBuffers<Kmer> buffers(team_, 2 * largest);
    const u64 affordable = workspace_.scratch.available() / (2 * kmer_entry_bytes(job_.k));
    const u64 smallest_wave = wave_per_thread * std::max(team_.size(), 4U);
    const u64 wanted = std::min(std::max(capacity_ / most_waves, smallest_wave), capacity_);
    const u64 wave_size = std::max(largest, std::min(wanted, affordable));
    const KmerParts wave(job_.k, wave_size, workspace_.scratch);

    for (u64 first = 0; first < splitters_.buckets();) {
      std::vector<KmerParts::Part> parts = plan_wave(first, wave_size);
      team_.for_each(parts.size(), [&](u64 i, unsigned member) {
        const u64 begin = parts[i].begin;
        parts[i].size =
            count_bucket(first + i, buffers[member], wave.kmers(begin), wave.counts(begin));
      });
      wave.join(parts, workspace_.pool, sink);
      first += parts.size();
    }
  }

 private:
  // These bound the threads' buffers to a quarter of the partition, as `pass_capacity` assumes.
  static constexpr u64 fewest_buckets = 256;
  static constexpr u64 samples_per_thread = 30 * cpu::Splitters<Kmer>::samples_per_bucket;
  static constexpr u64 tiles_per_thread = 16;

  // A wave is as long as the larger of these asks, where memory allows.
  static constexpr u64 most_waves = 32;
  static constexpr u64 wave_per_thread = 1 << 19;

  /// Takes blocks, `stride_` at a time, until the tile is full or none are left. So the tiles run
  /// out before the blocks only if the pass overflows.
  u64 fill_tile(Kmer* kmers) {
    Scanner scanner(job_, range_.lowest.limbs[0], range_.highest.limbs[0],
                    workspace_.instruction_set);
    u64 count = 0;
    while (count < full_tile_ && !overflowed()) {
      const u64 begin = next_block_.fetch_add(stride_);
      if (begin >= reads_.blocks()) break;
      u64 lowest = 0;
      reads_.for_each(begin, std::min(begin + stride_, reads_.blocks()),
                      [&](const PackedBlock& block) {
                        count += extract(scanner, block, kmers + count, lowest);
                      });
      if (lowest > 0) lowest_count_ += lowest;
    }
    return (extracted_ += count) > capacity_ ? 0 : count;
  }

  [[gnu::noinline]] u64 extract(Scanner& scanner, const PackedBlock& block, Kmer* __restrict kmers,
                                u64& lowest) const {
    const KmerRange<Limbs> range = range_;
    u64 count = 0;
    for (const u16 place : scanner.scan(block)) {
      const Kmer kmer = scanner.kmer<Limbs>(place);
      kmers[count] = kmer;
      if (kmer.same_key(range.lowest)) [[unlikely]] {
        ++lowest;
      }
      count += u64{range.lowest < kmer} & u64{!(range.highest < kmer)};
    }
    return count;
  }

  [[nodiscard]] u64 most_distinct(u64 bucket) const {
    const u64 size = partition_.size(bucket);
    return splitters_.has_one_key(bucket) ? std::min<u64>(size, 1) : size;
  }

  /// A part for each bucket from `first` on that is sure to fit.
  [[nodiscard]] std::vector<KmerParts::Part> plan_wave(u64 first, u64 wave_size) const {
    std::vector<KmerParts::Part> parts;
    for (u64 bucket = first, used = 0; bucket < splitters_.buckets(); ++bucket) {
      if (used + most_distinct(bucket) > wave_size) break;
      parts.push_back({.begin = used});
      used += most_distinct(bucket);
    }
    return parts;
  }

  /// Returns the number of distinct k-mers.
  u64 count_bucket(u64 bucket, Kmer* buffer, u64* kmers, u64* counts) const {
    const u64 size = partition_.size(bucket);
    if (size == 0) return 0;
    if (splitters_.has_one_key(bucket)) {
      std::ranges::copy(splitters_.lowest(bucket).limbs, kmers);
      counts[0] = size;
      return 1;
    }
    partition_.gather(bucket, buffer);
    sorter_.sort(buffer, buffer + size, size);

    // Every k-mer overwrites its run's entry, so no branch depends on where a run ends.
    u64 entry = 0;
    u64 count = 0;
    Kmer before = buffer[0];
    for (const Kmer kmer : std::span(buffer, size)) {
      const u64 differs = !kmer.same_key(before);
      entry += differs;
      count = (count & (differs - 1)) + 1;
      std::memcpy(kmers + entry * Limbs, &kmer, sizeof kmer);
      counts[entry] = count;
      before = kmer;
    }
    return entry + 1;
  }

  const PackedReads& reads_;
  const KmerJob& job_;
  KmerRange<Limbs> range_;
  u64 capacity_;
  const cpu::HostWorkspace& workspace_;
  u64 stride_;
  u64 full_tile_;
  std::atomic<u64> next_block_ = 0;
  std::atomic<u64> extracted_ = 0;
  std::atomic<u64> lowest_count_ = 0;
  cpu::Team team_;
  cpu::RadixSorter<Kmer> sorter_;
  cpu::Splitters<Kmer> splitters_;
  cpu::Partition<Kmer> partition_;
};

}  // namespace lexrow::kmers
