// Merges lines: each round refills the windows, and threads merge its parts with a tournament.

#include "runs/merge.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "runs/rounds.hpp"
#include "runs/tournament.hpp"
#include "runs/window.hpp"

namespace lexrow::runs {
namespace {

constexpr u64 smallest_window = u64{1} << 15;
constexpr u64 largest_window = u64{1} << 21;
constexpr u64 round_bytes_per_thread = u64{1} << 23;
constexpr u64 most_inputs = 1024;

class Merger {
 public:
  Merger(std::vector<Input> inputs, const MergeOptions& options, base::ThreadPool& pool)
      : options_(options), pool_(pool) {
    for (Input& input : inputs) {
      windows_.emplace_back(std::move(input), options.format, options.known_sorted);
      batches_.push_back(&windows_.back().batch());
    }
  }

  void run(const Consumer& consume) {
    const auto compare = [this](Entry a, Entry b) {
      return options_.format.compare(windows_[a.window].rank(a.index),
                                     windows_[b.window].rank(b.index));
    };
    const RoundPlanner planner(windows_, compare, options_.ties == Ties::summed, pool_);
    for (refill(); const std::optional<Round> round = planner.plan(); refill()) {
      if (!consume(batches_, merge_round(*round))) return;
      if (options_.ties != Ties::kept) last_code_ = code(round->lasts.back());
      for (u64 i = 0; i < windows_.size(); ++i) windows_[i].advance_to(round->cuts.back()[i]);
    }
  }

 private:
  [[nodiscard]] std::string_view code(Place place) const {
    return batches_[place.batch]->code(place.line);
  }

  [[nodiscard]] std::string_view code(Entry entry) const {
    return code(Place{entry.window, entry.index});
  }

  [[nodiscard]] u64& count(Place place) const { return batches_[place.batch]->counter(place.line); }

  void refill() {
    const u64 round_bytes = round_bytes_per_thread * pool_.size();
    const u64 wanted =
        std::clamp(round_bytes / windows_.size(), 8 * smallest_window, largest_window);
    const u64 bytes = std::min(wanted, options_.memory / windows_.size());
    std::vector<Window*> low;
    for (Window& window : windows_) {
      if (window.wants_refill()) low.push_back(&window);
    }
    pool_.for_each(low.size(), [&](u64 i, unsigned /*thread*/) { low[i]->refill(bytes); });
  }

  std::span<const Place> merge_round(const Round& round) {
    merged_.resize(round.offsets.back());
    std::vector<std::span<Place>> parts(round.lasts.size());
    pool_.for_each(parts.size(), [&](u64 i, unsigned /*thread*/) {
      parts[i] = {merged_.data() + round.offsets[i], merged_.data() + round.offsets[i + 1]};
      merge_part(round.cuts[i], round.cuts[i + 1], parts[i]);
      if (options_.ties == Ties::kept) return;
      parts[i] = without_ties(parts[i], i == 0 ? std::optional<std::string_view>(last_code_)
                                               : code(round.lasts[i - 1]));
    });
    Place* out = merged_.data();
    for (const std::span<Place> part : parts) {
      if (part.data() != out) std::ranges::copy(part, out);
      out += part.size();
    }
    return {merged_.data(), out};
  }

  void merge_part(const Cut& begin, const Cut& end, std::span<Place> part) const {
    const u64 flip = options_.format.descending ? ~u64{0} : 0;
    std::vector<Cursor> cursors;
    for (u32 i = 0; i < windows_.size(); ++i) {
      if (begin[i] < end[i]) cursors.push_back({batches_[i], {i, begin[i]}, end[i], flip});
    }
    if (cursors.empty()) return;
    const u64 prefix = options_.format.collation != nullptr ? 0 : shared_prefix(cursors);
    for (Cursor& cursor : cursors) {
      cursor.shared_prefix = prefix;
      cursor.load();
    }
    Tournament<Cursor> tournament(cursors);
    for (Place& place : part) {
      place = cursors[tournament.winner()].place;
      tournament.advance();
    }
  }

  /// In a sorted range, every code shares what the first and the last one do.
  [[nodiscard]] u64 shared_prefix(std::span<const Cursor> cursors) const {
    std::string_view prefix = code(cursors[0].place);
    for (const Cursor& cursor : cursors) {
      if (!windows_[cursor.place.batch].is_sorted()) return 0;
      for (const u32 line : {cursor.place.line, cursor.end - 1}) {
        prefix = {prefix.begin(), std::ranges::mismatch(prefix, cursor.batch->code(line)).in1};
      }
    }
    return prefix.size();
  }

  [[nodiscard]] std::span<Place> without_ties(std::span<Place> part,
                                              std::optional<std::string_view> before) const {
    u64 kept = 0;
    for (const Place place : part) {
      if (std::exchange(before, code(place)) != code(place)) {
        part[kept++] = place;
      } else if (options_.ties == Ties::summed) {
        add_count(count(part[kept - 1]), count(place));
      }
    }
    return part.first(kept);
  }

  std::vector<Window> windows_;
  std::vector<const Batch*> batches_;
  const MergeOptions& options_;
  base::ThreadPool& pool_;
  Region<Place> merged_;
  std::optional<std::string> last_code_;  // Of the round before.
};

}  // namespace

u64 widest_merge(u64 memory, u64 largest_line) {
  return std::clamp<u64>(memory / std::max(smallest_window, 2 * largest_line), 2, most_inputs);
}

void merge(std::vector<Input> inputs, const MergeOptions& options, base::ThreadPool& pool,
           const Consumer& consume) {
  if (!inputs.empty()) Merger(std::move(inputs), options, pool).run(consume);
}

}  // namespace lexrow::runs
