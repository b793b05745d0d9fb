#pragma once

#include <algorithm>
#include <atomic>
#include <vector>

#include "cpu/radix/partition.hpp"
#include "kmers/count/source.hpp"
#include "kmers/parts.hpp"

namespace lexrow::kmers {

/// The records of so many limbs that one pass can count in `memory` bytes.
constexpr u64 pass_capacity(u64 limbs, u64 memory) {
  // For each: itself, a quarter more for the threads, and the rest for runs and waves.
  const u64 record_bytes = 2 + 11 * limbs;
  const u64 one_thread_buffers = (64 << 10) * limbs;
  return (memory - std::min(memory, one_thread_buffers)) / record_bytes;
}

/// Passes on a batch of one k-mer, unless its count is 0.
template <unsigned Limbs>
void pass_one(unsigned k, const Record<Limbs>& kmer, u64 count, const KmerCounter::Sink& sink) {
  if (count > 0) sink({k, {kmer.limbs.data(), kmer_limbs(k)}, {&count, 1}});
}

/// One pass over a source, which counts the k-mers of a range. They go straight into
/// the buckets of a partition. The buckets are then sorted and counted in waves, each of which
/// makes one batch.
template <unsigned Limbs>
class KmerPass {
 public:
  using Kmer = Record<Limbs>;

  static u64 samples_for(u64 capacity) {
    return cpu::Partition<Kmer>::buckets_for(capacity, fewest_buckets) *
           cpu::Splitters<Kmer>::samples_per_bucket;
  }

  /// Reads all the k-mers in, unless there are more than `capacity`.
  KmerPass(const Source<Limbs>& source, unsigned k, const KmerRange<Limbs>& range,
           std::vector<Kmer> sample, u64 capacity, const cpu::HostWorkspace& workspace)
      : source_(source),
        k_(k),
        range_(range),
        capacity_(capacity),
        workspace_(workspace),
        stride_(
            std::min(divide_up(cpu::Partition<Kmer>::tile_size_for(capacity), source.chunk_records),
                     source.chunks)),
        full_tile_(stride_ * source.chunk_records * 3 / 4),
        team_(workspace, std::min(sample.size() / samples_per_thread,
                                  capacity / full_tile_ / tiles_per_thread)),
        sorter_(workspace.instruction_set),
        splitters_(std::move(sample), sorter_),
        partition_(splitters_,
                   std::min(capacity / full_tile_ + 1, divide_up(source.chunks, stride_)),
                   full_tile_ + stride_ * source.chunk_records, capacity, team_,
                   [this](u64 /*tile*/, Kmer* kmers) { return fill_tile(kmers); }) {}

  [[nodiscard]] bool overflowed() const { return extracted_ > capacity_; }

  void count(const KmerCounter::Sink& sink) const {
    pass_one(k_, range_.lowest, lowest_count_, sink);
    if (extracted_ == 0) return;
    u64 largest = 0;
    for (u64 i = 0; i < splitters_.buckets(); ++i) largest = std::max(largest, most_distinct(i));
    const cpu::TeamBuffers<Kmer> buffers(team_, 2 * largest);
    const u64 affordable = workspace_.scratch.available() / (2 * kmer_entry_bytes(k_));
    const u64 smallest_wave = wave_per_thread * std::max(team_.size(), 4U);
    const u64 wanted = std::min(std::max(capacity_ / most_waves, smallest_wave), capacity_);
    const u64 wave_size = std::max(largest, std::min(wanted, affordable));
    const KmerParts wave(k_, wave_size, workspace_.scratch);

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

  /// Takes chunks, `stride_` at a time, until the tile is full or none are left. So the tiles run
  /// out before the chunks only if the pass overflows.
  u64 fill_tile(Kmer* kmers) {
    Sieve<Limbs> sieve{range_, source_.weight, kmers};
    while (sieve.size < full_tile_ && !overflowed()) {
      const u64 begin = next_chunk_.fetch_add(stride_);
      if (begin >= source_.chunks) break;
      sieve = source_.read(begin, std::min(begin + stride_, source_.chunks), sieve);
    }
    lowest_count_ += sieve.lowest;
    return (extracted_ += sieve.size) > capacity_ ? 0 : sieve.size;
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
    // Weights are never 0, so such a bucket is empty where there are any.
    if (splitters_.has_one_key(bucket)) {
      std::ranges::copy(splitters_.lowest(bucket).limbs, kmers);
      counts[0] = size;
      return 1;
    }
    partition_.gather(bucket, buffer);
    sorter_.sort(buffer, buffer + size, size);
    const std::span<const Kmer> sorted(buffer, size);
    if (source_.weight.mask == 0) return add_up<Limbs>(sorted, Weight(false), kmers, counts);
    if (kmer_limbs(k_) == Limbs) return add_up<Limbs>(sorted, Weight(true), kmers, counts);
    return add_up<Limbs - 1>(sorted, Weight(true), kmers, counts);
  }

  /// Every record overwrites its run's entry, so no branch depends on where a run ends.
  template <unsigned KmerLimbs>
  [[gnu::always_inline]] static u64 add_up(std::span<const Kmer> sorted, Weight weight, u64* kmers,
                                           u64* counts) {
    u64 entry = 0;
    u64 count = 0;
    Kmer before = weight.key(sorted[0]);
    for (const Kmer& record : sorted) {
      const Kmer kmer = weight.key(record);
      const u64 differs = !kmer.same_key(before);
      entry += differs;
      count = (count & (differs - 1)) + weight.count(record);
      std::copy_n(kmer.limbs.begin(), KmerLimbs, kmers + entry * KmerLimbs);
      counts[entry] = count;
      before = kmer;
    }
    return entry + 1;
  }

  const Source<Limbs>& source_;
  unsigned k_;
  KmerRange<Limbs> range_;
  u64 capacity_;
  const cpu::HostWorkspace& workspace_;
  u64 stride_;
  u64 full_tile_;
  std::atomic<u64> next_chunk_ = 0;
  std::atomic<u64> extracted_ = 0;
  std::atomic<u64> lowest_count_ = 0;
  cpu::Team team_;
  cpu::RadixSorter<Kmer> sorter_;
  cpu::Splitters<Kmer> splitters_;
  cpu::Partition<Kmer> partition_;
};

}  // namespace lexrow::kmers
