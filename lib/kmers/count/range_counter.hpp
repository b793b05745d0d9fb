#pragma once

#include <algorithm>
#include <numeric>

#include <lexrow/error.hpp>

#include "kmers/count/pass.hpp"
#include "kmers/count/shelves.hpp"

namespace lexrow::kmers {

/// The keys in the range among about `size` of the source's records, in rising order.
template <unsigned Limbs>
std::vector<Record<Limbs>> sorted_sample(const Source<Limbs>& source, const KmerRange<Limbs>& range,
                                         u64 size, const cpu::HostWorkspace& workspace) {
  auto found = source.draw(range, size, workspace);
  std::vector<Record<Limbs>> sample;
  sample.reserve(
      std::transform_reduce(found.begin(), found.end(), u64{0}, std::plus(), std::ranges::size));
  for (const auto& part : found) sample.insert(sample.end(), part.begin(), part.end());
  found.clear();
  cpu::RadixSorter<Record<Limbs>>(workspace.instruction_set)
      .sort(sample.data(), std::vector<Record<Limbs>>(sample.size()).data(), sample.size());
  return sample;
}

struct RangeTask {
  unsigned k;
  PageStore& store;
  u64 memory;   ///< Beside the store.
  u64 shelved;  ///< The bytes of the store that shelves should take at a time.
  const cpu::HostWorkspace& workspace;
  const KmerCounter::Sink& sink;
};

/// Sorts a source and adds up its equal k-mers. A sample cuts the keys into ranges that each fit in
/// memory, and a pass counts each range. The ranges come in order, so their tables need no merge.
///
/// Every pass scans the whole source. So where there would be many, a scan puts many ranges on
/// shelves, and each shelf is then a source of its own. The time thus stays linear at any size.
template <unsigned Limbs>
class RangeCounter : RangeTask {
 public:
  explicit RangeCounter(const RangeTask& task)
      : RangeTask(task), capacity_(std::max<u64>(pass_capacity(Limbs, memory), 1)) {}

  void count(const Source<Limbs>& source, const KmerRange<Limbs>& range) const {
    if (source.records == 0) return;
    const u64 chosen =
        std::max(source.records / source.passes, tuning::least_pass_bytes / sizeof(Record<Limbs>));
    const u64 capacity = std::min({capacity_, chosen, source.records});
    const u64 passes =
        source.records == capacity ? 1 : 1 + source.records / (tuning::planned_load * capacity);
    const u64 samples = std::min(KmerPass<Limbs>::samples_for(capacity) * passes, source.records);
    const u64 rounds =
        std::min(divide_up(source.records * shelved_bytes<Limbs>(k), shelved), source.scans);
    if (passes <= rounds + source.scans && samples <= most_samples()) {
      count_in_passes(source, range, capacity, passes, samples);
    } else {
      count_from_shelves(source, range, passes, rounds);
    }
  }

 private:
  static constexpr u64 least_sample_bytes = 2 << 20;

  [[nodiscard]] u64 most_samples() const {
    return std::max(memory / 8, least_sample_bytes) / sizeof(Record<Limbs>);
  }

  void count_in_passes(const Source<Limbs>& source, const KmerRange<Limbs>& range, u64 capacity,
                       u64 passes, u64 samples) const {
    const auto sample = sorted_sample(source, range, samples, workspace);
    const u64 samples_per_pass = divide_up(std::max(samples, sample.size()), passes);
    RangePlanner<Limbs> planner(sample, range);
    for (u64 share = samples_per_pass; !planner.done();) {
      const auto cut = planner.next(share);
      const KmerPass<Limbs> pass(source, k, cut.range, {cut.sample.begin(), cut.sample.end()},
                                 capacity, workspace);
      share = pass.overflowed() ? cut.sample.size() / 2 : samples_per_pass;
      if (share == 0) {
        throw Error(ErrorCode::out_of_memory,
                    "the memory limit is too small to count these k-mers");
      }
      if (pass.overflowed()) continue;
      pass.count(sink);
      planner.pass(cut);
    }
  }

  /// Each round fills as many shelves as it may, at best one for each pass.
  void count_from_shelves(const Source<Limbs>& source, const KmerRange<Limbs>& range, u64 passes,
                          u64 rounds) const {
    const cpu::Team team(workspace, memory / tuning::thread_memory);
    const u64 for_hands = memory / team.size() - std::min(memory / 2, shelving_bytes(source));
    const u64 width = std::max<u64>(
        std::min({divide_up(passes, rounds), for_hands / 2 / Dealer::bytes_per_hand(store),
                  most_samples() / rounds / tuning::samples_per_shelf, tuning::most_shelves}),
        2);
    for (auto& shelves : plan_rounds(source, range, rounds, width)) {
      fill_shelves<Limbs>(shelves, source, k, store, team);
      for (const Shelf<Limbs>& shelf : shelves) {
        pass_one(k, shelf.range.lowest, shelf.lowest, sink);
        count(ShelfSource<Limbs>(shelf.pages, store, k, source.weight), shelf.range);
        store.free(shelf.pages);
      }
      shelves = {};
    }
  }

  [[nodiscard]] std::vector<std::vector<Shelf<Limbs>>> plan_rounds(const Source<Limbs>& source,
                                                                   const KmerRange<Limbs>& range,
                                                                   u64 rounds, u64 width) const {
    const u64 samples = rounds * width * tuning::samples_per_shelf;
    const auto sample = sorted_sample(source, range, samples, workspace);
    std::vector<std::vector<Shelf<Limbs>>> all;
    for (RangePlanner<Limbs> planner(sample, range); !planner.done();) {
      if (all.empty() || all.back().size() == width) all.emplace_back();
      const auto cut = planner.next(divide_up(sample.size(), rounds * width));
      all.back().push_back({cut.range});
      planner.pass(cut);
    }
    return all;
  }

  u64 capacity_;
};

}  // namespace lexrow::kmers
