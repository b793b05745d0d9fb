// K-mers are extracted straight into the buckets of a partition. The buckets are then sorted and
// counted in waves, each of which makes one batch.
#include "cpu/kmers/count.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "core/kmer_parts.hpp"
#include "cpu/kmers/extract.hpp"
#include "cpu/radix/partition.hpp"

namespace lexrow::cpu {
namespace {

using Texts = std::span<const std::span<const u8>>;

// These bound the threads' buffers to a quarter of the partition, which `countable_text` relies on.
constexpr u64 fewest_buckets = 256;
constexpr u64 buckets_per_thread = 32;
constexpr u64 tiles_per_thread = 8;

// A wave is as long as the larger of these asks, where memory allows.
constexpr u64 most_waves = 32;
constexpr u64 smallest_wave = 1 << 21;

template <unsigned Limbs>
class Counting {
 public:
  Counting(Texts texts, const core::KmerJob& job, const Workspace& workspace)
      : job_(job),
        workspace_(workspace),
        places_(count_places(texts, job.k)),
        buckets_(Partition<Kmer>::buckets_for(places_, fewest_buckets)),
        tile_size_(std::min(Partition<Kmer>::tile_size_for(places_), places_)),
        tiles_(cut_tiles(texts)),
        team_(workspace,
              std::min(buckets_ / buckets_per_thread, places_ / tile_size_ / tiles_per_thread)),
        sorter_(workspace.instruction_set),
        splitters_(sample(), sorter_),
        partition_(
            splitters_, tiles_.size(), tile_size_, places_, team_,
            [&](u64 tile, Kmer* kmers) { return extract_kmers(tiles_[tile], job_, kmers); }) {}

  void run(const KmerCounter::Sink& sink) const {
    u64 largest = 0;
    for (u64 i = 0; i < splitters_.buckets(); ++i) largest = std::max(largest, most_distinct(i));
    const TeamBuffers<Kmer> buffers(team_, 2 * largest);
    const u64 affordable = workspace_.scratch.available() / (2 * core::kmer_entry_bytes(job_.k));
    const u64 wanted = std::min(std::max(places_ / most_waves, smallest_wave), places_);
    const u64 wave_size = std::max(largest, std::min(wanted, affordable));
    const core::KmerParts wave(job_.k, wave_size, workspace_.scratch);

    for (u64 first = 0; first < splitters_.buckets();) {
      std::vector<core::KmerParts::Part> parts = plan_wave(first, wave_size);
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
  using Kmer = Record<Limbs>;

  /// The places where a k-mer could start.
  static u64 count_places(Texts texts, unsigned k) {
    u64 places = 0;
    for (const std::span<const u8> text : texts) places += text.size() - (k - 1);
    return places;
  }

  [[nodiscard]] std::vector<std::span<const u8>> cut_tiles(Texts texts) const {
    std::vector<std::span<const u8>> tiles;
    for (const std::span<const u8> text : texts) {
      for (u64 begin = 0; begin + job_.k <= text.size(); begin += tile_size_) {
        tiles.push_back(
            text.subspan(begin, std::min(tile_size_ + job_.k - 1, text.size() - begin)));
      }
    }
    return tiles;
  }

  /// A place without a k-mer adds nothing: fewer k-mers need fewer buckets.
  [[nodiscard]] std::vector<Kmer> sample() const {
    const u64 draws = std::min(buckets_ * Splitters<Kmer>::samples_per_bucket, places_);
    std::vector<Kmer> kmers(draws);
    u64 count = 0;
    u64 tile_begin = 0;
    auto tile = tiles_.begin();
    for (u64 i = 0; i < draws; ++i) {
      const u64 place = sample_place(i, draws, places_);
      while (place - tile_begin + job_.k > tile->size())
        tile_begin += tile++->size() - (job_.k - 1);
      count += extract_kmers(tile->subspan(place - tile_begin, job_.k), job_, &kmers[count]);
    }
    kmers.resize(count);
    return kmers;
  }

  [[nodiscard]] u64 most_distinct(u64 bucket) const {
    const u64 size = partition_.size(bucket);
    return splitters_.has_one_key(bucket) ? std::min<u64>(size, 1) : size;
  }

  /// A part for each bucket from `first` on that is sure to fit.
  [[nodiscard]] std::vector<core::KmerParts::Part> plan_wave(u64 first, u64 wave_size) const {
    std::vector<core::KmerParts::Part> parts;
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

  core::KmerJob job_;
  const Workspace& workspace_;
  u64 places_;
  u64 buckets_;
  u64 tile_size_;
  std::vector<std::span<const u8>> tiles_;
  Team team_;
  RadixSorter<Kmer> sorter_;
  Splitters<Kmer> splitters_;
  Partition<Kmer> partition_;
};

template <unsigned Limbs = 1>
void count_with_limbs(Texts texts, const core::KmerJob& job, const Workspace& workspace,
                      const KmerCounter::Sink& sink) {
  if constexpr (Limbs < kmer_limbs(core::largest_k)) {
    if (kmer_limbs(job.k) > Limbs) return count_with_limbs<Limbs + 1>(texts, job, workspace, sink);
  }
  Counting<Limbs>(texts, job, workspace).run(sink);
}

}  // namespace

u64 countable_text(unsigned k, u64 memory) {
  // For each byte: itself, a k-mer, a quarter more for the threads, and the rest for runs and
  // waves.
  const u64 bytes_per_byte = 3 + 11 * kmer_limbs(k);
  const u64 one_thread_buffers = (64 << 10) * kmer_limbs(k);
  return (memory - std::min(memory, one_thread_buffers)) / bytes_per_byte;
}

void count_kmers(Texts texts, const core::KmerJob& job, const Workspace& workspace,
                 const KmerCounter::Sink& sink) {
  if (!texts.empty()) count_with_limbs(texts, job, workspace, sink);
}

}  // namespace lexrow::cpu
