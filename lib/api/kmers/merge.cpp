// A block of each run is in memory. A step takes every k-mer that no unread one can precede, cuts
// them into key ranges, and merges each range on one thread.
#include "api/kmers/merge.hpp"

#include <algorithm>
#include <ranges>
#include <span>

#include "core/kmer_parts.hpp"

namespace lexrow::api {
namespace {

constexpr u64 most_runs_at_once = 128;
constexpr u64 smallest_block = 512;
constexpr u64 largest_step = 1 << 22;
constexpr u64 kmers_per_range = 1 << 15;
/// Of every entry of a step: one in its block, and two in `KmerParts`.
constexpr u64 copies = 3;

/// Consecutive entries of a block.
struct Slice {
  u64* kmers;
  u64* counts;
  u64 size;
};

class Merger {
 public:
  Merger(const Spill& spill, std::span<const Spill::Run> runs, u64 step_size,
         core::Scratch& scratch, core::ThreadPool& pool)
      : spill_(spill),
        pool_(pool),
        limbs_(kmer_limbs(spill.k())),
        block_size_(step_size / runs.size()),
        unread_(runs.begin(), runs.end()),
        kmers_(scratch.take<u64>(step_size * limbs_)),
        counts_(scratch.take<u64>(step_size)),
        merged_(spill.k(), step_size, scratch) {
    for (u64 run = 0; run < runs.size(); ++run) pending_.push_back(block(run));
  }

  void run(const KmerCounter::Sink& sink) {
    while (true) {
      pool_.for_each(pending_.size(), [&](u64 run, unsigned /*thread*/) { top_up(run); });
      if (total_size(pending_) == 0) return;
      const std::vector<std::vector<Slice>> ranges = cut_ranges(take(pending_, safe_bound()));
      std::vector<core::KmerParts::Part> parts(ranges.size());
      for (u64 i = 1; i < parts.size(); ++i) {
        parts[i].begin = parts[i - 1].begin + total_size(ranges[i - 1]);
      }
      pool_.for_each(ranges.size(), [&](u64 i, unsigned /*thread*/) {
        parts[i].size = merge(ranges[i], parts[i].begin);
      });
      merged_.join(parts, pool_, sink);
    }
  }

 private:
  static u64 total_size(const std::vector<Slice>& slices) {
    u64 size = 0;
    for (const Slice& slice : slices) size += slice.size;
    return size;
  }

  [[nodiscard]] const u64* kmer(const Slice& slice, u64 i) const {
    return slice.kmers + i * limbs_;
  }

  [[nodiscard]] bool less(const u64* a, const u64* b) const {
    if (a[0] != b[0]) [[likely]]
      return a[0] < b[0];
    return std::lexicographical_compare(a + 1, a + limbs_, b + 1, b + limbs_);
  }

  void skip(Slice& slice, u64 count) const {
    slice = {slice.kmers + count * limbs_, slice.counts + count, slice.size - count};
  }

  [[nodiscard]] Slice block(u64 run) const {
    return {&kmers_[run * block_size_ * limbs_], &counts_[run * block_size_], 0};
  }

  void top_up(u64 run) {
    const Slice left = pending_[run];
    const Slice front = block(run);
    const u64 count = std::min(block_size_ - left.size, unread_[run].end - unread_[run].begin);
    if (count == 0) return;
    std::copy_n(left.kmers, left.size * limbs_, front.kmers);
    std::copy_n(left.counts, left.size, front.counts);
    spill_.read(unread_[run].begin, count, front.kmers + left.size * limbs_,
                front.counts + left.size);
    unread_[run].begin += count;
    pending_[run] = {front.kmers, front.counts, left.size + count};
  }

  /// Every unread k-mer is above this one. Null if there are none.
  [[nodiscard]] const u64* safe_bound() const {
    const u64* bound = nullptr;
    for (u64 run = 0; run < pending_.size(); ++run) {
      if (unread_[run].begin == unread_[run].end) continue;
      const u64* const last = kmer(pending_[run], pending_[run].size - 1);
      if (bound == nullptr || less(last, bound)) bound = last;
    }
    return bound;
  }

  /// Removes and returns the k-mers up to and including `bound`, or all if that is null.
  std::vector<Slice> take(std::vector<Slice>& slices, const u64* bound) const {
    std::vector<Slice> taken;
    for (Slice& slice : slices) {
      const auto places = std::views::iota(u32{0}, static_cast<u32>(slice.size));
      const auto within = [&](u64 i) { return bound == nullptr || !less(bound, kmer(slice, i)); };
      const u64 size = std::ranges::partition_point(places, within) - places.begin();
      if (size > 0) taken.push_back({slice.kmers, slice.counts, size});
      skip(slice, size);
    }
    return taken;
  }

  [[nodiscard]] std::vector<std::vector<Slice>> cut_ranges(std::vector<Slice> slices) const {
    const Slice longest = std::ranges::max(slices, {}, &Slice::size);
    const u64 count = divide_up(total_size(slices), kmers_per_range);
    std::vector<std::vector<Slice>> ranges;
    for (u64 i = 1; i <= count; ++i) {
      ranges.push_back(
          take(slices, i == count ? nullptr : kmer(longest, i * longest.size / count)));
    }
    return ranges;
  }

  /// Writes the sum of the slices from `begin` on, and returns its size.
  [[nodiscard]] u64 merge(std::vector<Slice> heap, u64 begin) const {
    const auto later = [&](const Slice& a, const Slice& b) { return less(b.kmers, a.kmers); };
    std::ranges::make_heap(heap, later);
    u64 end = begin;
    while (!heap.empty()) {
      std::ranges::pop_heap(heap, later);
      Slice& first = heap.back();
      if (end == begin || less(merged_.kmers(end - 1), first.kmers)) {
        std::copy_n(first.kmers, limbs_, merged_.kmers(end));
        *merged_.counts(end++) = 0;
      }
      *merged_.counts(end - 1) += *first.counts;
      skip(first, 1);
      if (first.size == 0) {
        heap.pop_back();
      } else {
        std::ranges::push_heap(heap, later);
      }
    }
    return end - begin;
  }

  const Spill& spill_;
  core::ThreadPool& pool_;
  u64 limbs_;
  u64 block_size_;
  std::vector<Spill::Run> unread_;
  std::vector<Slice> pending_;  // Of each run: read, and not yet merged.
  core::Buffer<u64> kmers_;
  core::Buffer<u64> counts_;
  core::KmerParts merged_;
};

}  // namespace

void merge_runs(Spill& spill, std::vector<Spill::Run> runs, u64 memory, core::Scratch& scratch,
                core::ThreadPool& pool, const KmerCounter::Sink& sink) {
  const u64 step_size = std::clamp(memory / (copies * core::kmer_entry_bytes(spill.k())),
                                   2 * smallest_block, largest_step);
  const u64 runs_at_once = std::min(step_size / smallest_block, most_runs_at_once);
  u64 first = 0;
  while (runs.size() - first > runs_at_once) {
    const u64 count = std::min(runs_at_once, runs.size() - first - runs_at_once + 1);
    const u64 begin = spill.size();
    Merger(spill, std::span(runs).subspan(first, count), step_size, scratch, pool)
        .run([&](const KmerBatch& batch) { spill.append(batch); });
    runs.push_back({begin, spill.size()});
    first += count;
  }
  Merger(spill, std::span(runs).subspan(first), step_size, scratch, pool).run(sink);
}

}  // namespace lexrow::api
