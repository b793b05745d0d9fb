// A merge of inputs larger than memory goes in rounds. Each takes every entry in memory that is
// sure to come before all unread ones, and cuts those into parts that threads merge apart.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "base/sample.hpp"
#include "base/thread_pool.hpp"

namespace lexrow::runs {

struct Entry {
  u32 window;
  u32 index;
};

/// A moment in a merge: for each window, the first entry that is still to come.
using Cut = std::vector<u32>;

struct Round {
  std::vector<Entry> lasts;  ///< The last entry of each part.
  std::vector<Cut> cuts;     ///< Part i lies between cuts i and i + 1.
  std::vector<u64> offsets;  ///< For each cut, the entries of the round in front of it.
};

/// A `Window` is the sorted entries of one input that are in memory. It has:
///   u64 begin() const, end() const;   Those that are not merged yet.
///   bool is_last() const;             Whether the input has no more.
///
/// `compare(a, b)` is negative, 0 or positive. Of equal entries, that of the earlier window is
/// first.
template <class Window, class Compare>
class RoundPlanner {
 public:
  /// With `ties_together`, equal entries share a part. No input may then have ties of its own.
  RoundPlanner(const std::vector<Window>& windows, Compare compare, bool ties_together,
               base::ThreadPool& pool)
      : windows_(windows),
        compare_(std::move(compare)),
        ties_together_(ties_together),
        pool_(pool) {}

  /// The windows have been refilled. Returns nothing if they are all empty.
  [[nodiscard]] std::optional<Round> plan() const {
    const std::optional<Entry> last = last_safe_entry();
    if (!last) return std::nullopt;
    Cut end = cut_after(*last);
    Round round{.lasts = choose_lasts(running_totals(end), *last)};
    round.cuts.resize(round.lasts.size());
    for (const Window& window : windows_) round.cuts.front().push_back(window.begin());
    pool_.for_ranges(round.lasts.size() - 1, divide_up(searches_per_task, windows_.size()),
                     [&](u64 i, u64 stop, unsigned /*thread*/) {
                       for (; i < stop; ++i) round.cuts[i + 1] = cut_after(round.lasts[i]);
                     });
    round.cuts.push_back(std::move(end));
    for (const Cut& cut : round.cuts) round.offsets.push_back(running_totals(cut).back());
    return round;
  }

 private:
  static constexpr u64 smallest_part = 2048;
  static constexpr u64 parts_per_thread = 4;
  static constexpr u64 samples_per_part = 16;
  static constexpr u64 searches_per_task = 128;

  [[nodiscard]] bool precedes(Entry a, Entry b) const {
    const int order = compare_(a, b);
    return order != 0 ? order < 0 : std::pair(a.window, a.index) < std::pair(b.window, b.index);
  }

  /// The earliest last entry of a window that has more to read, or else the very last entry.
  [[nodiscard]] std::optional<Entry> last_safe_entry() const {
    std::optional<Entry> earliest;
    std::optional<Entry> latest;
    for (u32 i = 0; i < windows_.size(); ++i) {
      if (windows_[i].begin() == windows_[i].end()) continue;
      const Entry last{i, static_cast<u32>(windows_[i].end() - 1)};
      if (!latest || precedes(*latest, last)) latest = last;
      if (!windows_[i].is_last() && (!earliest || precedes(last, *earliest))) earliest = last;
    }
    return earliest ? earliest : latest;
  }

  [[nodiscard]] Cut cut_after(Entry last) const {
    Cut cut(windows_.size());
    for (u32 i = 0; i < windows_.size(); ++i) {
      cut[i] = windows_[i].begin();
      for (u32 high = windows_[i].end(); cut[i] < high;) {
        const Entry middle{i, cut[i] + (high - cut[i]) / 2};
        if (ties_together_ ? compare_(last, middle) < 0 : precedes(last, middle)) {
          high = middle.index;
        } else {
          cut[i] = middle.index + 1;
        }
      }
    }
    return cut;
  }

  /// For each window, how many entries the windows before it give up to `cut`; then the total.
  [[nodiscard]] std::vector<u64> running_totals(const Cut& cut) const {
    std::vector<u64> totals{0};
    for (u64 i = 0; i < cut.size(); ++i) totals.push_back(totals[i] + cut[i] - windows_[i].begin());
    return totals;
  }

  /// A random sample makes the parts about equal.
  [[nodiscard]] std::vector<Entry> choose_lasts(const std::vector<u64>& totals, Entry last) const {
    const u64 parts =
        std::clamp<u64>(totals.back() / smallest_part, 1, parts_per_thread * pool_.size());
    std::vector<Entry> samples((parts - 1) * samples_per_part);
    for (u64 n = 0; n < samples.size(); ++n) {
      const u64 pick = base::Sample{samples.size(), totals.back()}[n];
      const u32 i = std::ranges::upper_bound(totals, pick) - totals.begin() - 1;
      samples[n] = {i, static_cast<u32>(windows_[i].begin() + pick - totals[i])};
    }
    std::ranges::sort(samples, [&](Entry a, Entry b) { return precedes(a, b); });
    std::vector<Entry> lasts;
    for (u64 i = 1; i < parts; ++i) lasts.push_back(samples[i * samples.size() / parts]);
    lasts.push_back(last);
    return lasts;
  }

  const std::vector<Window>& windows_;
  Compare compare_;
  bool ties_together_;
  base::ThreadPool& pool_;
};

}  // namespace lexrow::runs
