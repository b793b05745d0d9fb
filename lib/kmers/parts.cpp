#include "kmers/parts.hpp"

#include <algorithm>
#include <vector>

namespace lexrow::kmers {

KmerParts::KmerParts(unsigned k, u64 capacity, base::Scratch& scratch)
    : k_(k),
      capacity_(capacity),
      kmers_(scratch.take<u64>(2 * capacity * kmer_limbs(k))),
      counts_(scratch.take<u64>(2 * capacity)) {}

void KmerParts::join(std::span<const Part> parts, base::ThreadPool& pool,
                     const KmerCounter::Sink& sink) const {
  constexpr u64 most_for_one_thread = 1 << 14;
  std::vector<u64> places{capacity_};
  for (const Part& part : parts) places.push_back(places.back() + part.size);
  const u64 size = places.back() - capacity_;
  if (size == 0) return;
  const u64 grain = size > most_for_one_thread ? 1 : parts.size();
  pool.for_ranges(parts.size(), grain, [&](u64 first, u64 last, unsigned /*thread*/) {
    for (u64 i = first; i < last; ++i) {
      const u64 end = parts[i].begin + parts[i].size;
      std::copy(kmers(parts[i].begin), kmers(end), kmers(places[i]));
      std::copy(counts(parts[i].begin), counts(end), counts(places[i]));
    }
  });
  sink({k_, {kmers(capacity_), size * kmer_limbs(k_)}, {counts(capacity_), size}});
}

}  // namespace lexrow::kmers
