// Splits items into ranges of keys by sampled splitters, as in a sample sort. Equal keys are
// ordered by their position, so even a table of one repeated word splits evenly, and stably.
#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <span>
#include <vector>

#include "base/sample.hpp"
#include "cpu/workspace.hpp"

namespace lexrow::exec {

struct KeyRange {
  u64 first_rank = 0;
  std::span<u64> members;  ///< Positions of items, rising.
  u64 weight = 0;
};

/// `Items` has `compare(a, b)`, which is negative, 0 or positive, and `weight(a)`.
template <class Items>
class KeyRanges {
 public:
  /// Makes at least `parts` ranges if it can. One weighs over `limit` only if it is a single item.
  KeyRanges(const Items& items, u64 count, u64 weight, u64 parts, u64 limit,
            const cpu::HostWorkspace& host)
      : items_(items), host_(host), members_(host.scratch.take<u64>(count)) {
    host.pool.for_ranges(count, grain, [&](u64 begin, u64 end, unsigned /*thread*/) {
      std::iota(&members_[begin], members_.data() + end, begin);
    });
    std::vector<KeyRange> pending{{0, members_.span(), weight}};
    for (; !pending.empty(); parts = 1) {
      const KeyRange range = pending.back();
      pending.pop_back();
      // Aim below the limit, since a sample misjudges sizes a little.
      if (range.weight > limit) parts = std::max(parts, range.weight / (limit / 8 * 7 + 1) + 1);
      parts = std::min<u64>({parts, range.members.size(), most_parts});
      if (parts == 1) ranges_.push_back(range);
      if (parts > 1) split(range, choose_splitters(range.members, parts), pending);
    }
  }

  /// In rising order, and none empty.
  [[nodiscard]] const std::vector<KeyRange>& ranges() const { return ranges_; }

  /// Those of every range, back to back.
  [[nodiscard]] std::span<const u64> members() const { return members_.span(); }

 private:
  static constexpr u64 most_parts = 256;
  static constexpr u64 samples_per_part = 512;
  static constexpr u64 grain = 1 << 16;

  [[nodiscard]] auto precedes() const {
    return [this](u64 a, u64 b) {
      const int order = items_.compare(a, b);
      return order != 0 ? order < 0 : a < b;
    };
  }

  [[nodiscard]] std::vector<u64> choose_splitters(std::span<const u64> members, u64 parts) const {
    std::vector<u64> sample(std::min<u64>(members.size(), parts * samples_per_part));
    const base::Sample positions{sample.size(), members.size()};
    for (u64 i = 0; i < sample.size(); ++i) sample[i] = members[positions[i]];
    std::ranges::sort(sample, precedes());
    std::vector<u64> splitters;
    for (u64 i = 1; i < parts; ++i) splitters.push_back(sample[i * sample.size() / parts]);
    return splitters;
  }

  /// Partitions the range stably, and pushes its parts so that the lowest is on top.
  void split(const KeyRange& range, const std::vector<u64>& splitters,
             std::vector<KeyRange>& pending) const {
    struct Histogram {
      std::array<u64, most_parts> places{};  // First the counts.
      std::array<u64, most_parts> weights{};
    };
    const u64 count = range.members.size();
    const auto unsorted = host_.scratch.take<u64>(count);
    const auto part_of = host_.scratch.take<u8>(count);
    std::vector<Histogram> histograms(divide_up(count, grain));
    host_.pool.for_ranges(count, grain, [&](u64 begin, u64 end, unsigned /*thread*/) {
      Histogram& histogram = histograms[begin / grain];
      for (u64 i = begin; i < end; ++i) {
        const u64 item = unsorted[i] = range.members[i];
        const u8 part = part_of[i] =
            std::ranges::upper_bound(splitters, item, precedes()) - splitters.begin();
        ++histogram.places[part];
        histogram.weights[part] += items_.weight(item);
      }
    });

    u64 place = count;
    for (u64 part = splitters.size() + 1; part-- > 0;) {
      const u64 end = place;
      u64 weight = 0;
      for (auto histogram = histograms.rbegin(); histogram != histograms.rend(); ++histogram) {
        place -= histogram->places[part];
        histogram->places[part] = place;
        weight += histogram->weights[part];
      }
      pending.push_back(
          {range.first_rank + place, range.members.subspan(place, end - place), weight});
    }

    host_.pool.for_ranges(count, grain, [&](u64 begin, u64 end, unsigned /*thread*/) {
      auto& places = histograms[begin / grain].places;
      for (u64 i = begin; i < end; ++i) range.members[places[part_of[i]]++] = unsorted[i];
    });
  }

  const Items& items_;
  const cpu::HostWorkspace& host_;
  base::Buffer<u64> members_;
  std::vector<KeyRange> ranges_;
};

}  // namespace lexrow::exec
