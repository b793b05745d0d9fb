#include "kmers/hit_counter.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "kmers/counted_text.hpp"

namespace lexrow::kmers {
namespace {

constexpr u64 places_per_task = 1 << 13;
constexpr u64 groups_per_task = 1 << 10;
/// From the third round on, each tries this many times more places than the one before.
constexpr u64 growth = 16;

/// Putting this many k-mers into the Bloom filter costs about as much as one search.
constexpr u64 insertions_per_search = 4;

}  // namespace

std::vector<u64> HitCounter::count(std::span<const std::string_view> sequences,
                                   std::span<const u64> starts) {
  const CountedText text(sequences, table_.kind().compresses(), workspace_.pool);
  sequences = text.sequences();
  std::vector<u64> lacking(starts.size() - 1);
  workspace_.pool.for_ranges(lacking.size(), groups_per_task, [&](u64 i, u64 end, unsigned) {
    for (; i < end; ++i)
      lacking[i] = hits_needed(sequences.subspan(starts[i], starts[i + 1] - starts[i]));
  });
  // A mate is tried only if the one before it was not enough.
  for (u64 member = 0; table_.size() > 0; ++member) {
    std::vector<Pending> pending;
    for (u64 i = 0; i < lacking.size(); ++i) {
      if (starts[i] + member < starts[i + 1])
        pending.push_back({sequences[starts[i] + member], &lacking[i]});
    }
    if (pending.empty()) break;
    run_rounds(std::move(pending));
  }
  return lacking;
}

u64 HitCounter::hits_needed(std::span<const std::string_view> group) const {
  if (min_share_ == 0) return min_hits_;
  u64 kmers = 0;
  for (const std::string_view sequence : group) kmers += number_of_kmers(sequence, k_);
  // 0.07 times 100 is a little above 7.
  return std::max<u64>(min_hits_, std::ceil(min_share_ * kmers * (1 - 1e-12)));
}

void HitCounter::run_rounds(std::vector<Pending> pending) {
  const u64 most = workspace_.batch_size(k_);
  for (u64 round = 0, spare = 0;; ++round) {
    std::erase_if(pending, [&](const Pending& record) {
      return record.rest.size() < k_ || *record.lacking == 0;
    });
    if (pending.empty()) return;
    if (round >= 2) spare = std::min(growth * (spare + 1), most);
    for (auto next = pending.begin(); next != pending.end();) {
      const auto first = next;
      for (u64 places = 0; next != pending.end() && places < most; places += next++->places) {
        const u64 wanted = std::min(*next->lacking, most) + spare;
        next->places = std::min(wanted, next->rest.size() - (k_ - 1));
      }
      try_places({first, next}, round % 2 == 1);
      consider_bloom_filter();
    }
  }
}

void HitCounter::try_places(std::span<Pending> records, bool from_end) {
  struct Task {
    std::span<Pending> records;
    u64 places = 0;
    u64 first = 0;  // In the batch.
  };
  std::vector<Task> tasks;
  u64 places = 0;
  for (u64 i = 0; i < records.size();) {
    const u64 begin = i;
    u64 size = 0;
    while (i < records.size() && size < places_per_task) size += records[i++].places;
    tasks.push_back({records.subspan(begin, i - begin), size});
    places += size;
  }

  base::ThreadPool& pool = workspace_.pool;
  const u64 limbs = kmer_limbs(k_);
  const auto kmers = workspace_.scratch.take<u64>(places * limbs);
  std::atomic<u64> used = 0;
  pool.for_each(tasks.size(), [&](u64 i, unsigned /*thread*/) {
    const auto own = workspace_.scratch.take<u64>(tasks[i].places * limbs);
    u64 size = 0;
    for (Pending& record : tasks[i].records) {
      size += extract(record, from_end, own.data() + size * limbs);
    }
    tasks[i].first = used.fetch_add(size);
    std::copy_n(own.data(), size * limbs, kmers.data() + tasks[i].first * limbs);
  });

  const auto counts = workspace_.scratch.take<u64>(used);
  table_.lookup(kmers.span().first(used * limbs), counts.data(), workspace_);
  std::atomic<u64> all_hits = 0;
  pool.for_each(tasks.size(), [&](u64 i, unsigned /*thread*/) {
    const u64* next = counts.data() + tasks[i].first;
    u64 found = 0;
    for (const Pending& record : tasks[i].records) {
      const u64 hits =
          std::count_if(next, next + record.kmers, [&](u64 n) { return bounds_.hold(n); });
      next += record.kmers;
      *record.lacking -= std::min(hits, *record.lacking);
      found += hits;
    }
    all_hits += found;
  });
  misses_ += used - all_hits;
}

u64 HitCounter::extract(Pending& record, bool from_end, u64* kmers) const {
  const u64 size = record.places + k_ - 1;
  const std::string_view text = record.rest.substr(from_end ? record.rest.size() - size : 0, size);
  from_end ? record.rest.remove_suffix(record.places) : record.rest.remove_prefix(record.places);
  record.kmers = extract_kmers(text, k_, table_.kind().folds(), kmers);
  if (bloom_filter_) record.kmers = bloom_filter_->sift(kmers, record.kmers);
  return record.kmers;
}

void HitCounter::consider_bloom_filter() {
  const bool pays = misses_ * insertions_per_search > table_.size();
  const bool fits = table_.size() * BloomFilter::bytes_per_kmer <= workspace_.memory / 2;
  if (!bloom_filter_ && pays && fits && !table_.kind().is_open()) {
    bloom_filter_.emplace(table_, bounds_, workspace_);
  }
}

}  // namespace lexrow::kmers
