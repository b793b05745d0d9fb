#include "kmers/count_filter.hpp"

#include <algorithm>

namespace lexrow::kmers {
namespace {

constexpr u64 kmers_per_task = 1 << 15;
constexpr u64 largest_filtered_batch = 1 << 22;

}  // namespace

CountFilter::CountFilter(unsigned k, CountBounds bounds, u64 memory, base::Scratch& scratch,
                         base::ThreadPool& pool)
    : bounds_(bounds),
      pool_(pool),
      spectra_(pool.size()),
      most_filtered_(
          std::clamp<u64>(memory / (2 * kmer_entry_bytes(k)), 1, largest_filtered_batch)) {
  if (!bounds.hold_all()) wanted_.emplace(k, most_filtered_, scratch);
}

void CountFilter::pass(const KmerBatch& batch, const KmerCounter::Sink& sink) {
  const u64 size = batch.counts.size();
  pool_.for_ranges(size, kmers_per_task, [&](u64 begin, u64 end, unsigned thread) {
    for (const u64 count : batch.counts.subspan(begin, end - begin)) note(count, thread);
  });
  if (!wanted_ && size > 0) sink(batch);
  for (u64 first = 0; wanted_ && first < size; first += most_filtered_) {
    pass_wanted(batch, first, std::min(most_filtered_, size - first), *wanted_, sink);
  }
}

void CountFilter::pass_wanted(const KmerBatch& batch, u64 first, u64 size, const KmerParts& wanted,
                              const KmerCounter::Sink& sink) const {
  std::vector<KmerParts::Part> parts(divide_up(size, kmers_per_task));
  pool_.for_ranges(size, kmers_per_task, [&](u64 begin, u64 end, unsigned /*thread*/) {
    const u64 limbs = kmer_limbs(batch.k);
    u64 place = begin;
    for (u64 i = first + begin; i < first + end; ++i) {
      const u64 count = batch.counts[i];
      if (!bounds_.hold(count)) continue;
      std::copy_n(&batch.kmers[i * limbs], limbs, wanted.kmers(place));
      *wanted.counts(place++) = count;
    }
    parts[begin / kmers_per_task] = {begin, place - begin};
  });
  wanted.join(parts, pool_, sink);
}

KmerSummary CountFilter::summary() const {
  std::map<u64, u64> all;
  for (const Spectrum& spectrum : spectra_) {
    for (u64 count = 0; count < spectrum.common.size(); ++count) {
      if (spectrum.common[count] > 0) all[count] += spectrum.common[count];
    }
    for (const auto& [count, kmers] : spectrum.rare) all[count] += kmers;
  }
  KmerSummary summary;
  for (const auto& [count, kmers] : all) {
    summary.total = std::min<__uint128_t>(summary.total + __uint128_t{count} * kmers, ~u64{0});
    summary.distinct += kmers;
    summary.spectrum.push_back({count, kmers});
  }
  return summary;
}

}  // namespace lexrow::kmers
