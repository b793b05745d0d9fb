// A merge goes in rounds. Each round refills the windows, takes every line that is sure to come
// before all unread ones, cuts those lines into pieces by rank, and merges the pieces in parallel.

#include "cli/sort/merge.hpp"

#include <algorithm>
#include <optional>
#include <random>
#include <ranges>
#include <string>
#include <utility>

#include "cli/sort/tournament.hpp"

namespace lexrow::cli::sort {
namespace {

constexpr u64 smallest_window = u64{1} << 15;
constexpr u64 largest_window = u64{1} << 21;
constexpr u64 round_bytes_per_thread = u64{1} << 23;
constexpr u64 most_inputs = 1024;
constexpr u64 smallest_piece = 2048;  // In lines.
constexpr u64 samples_per_piece = 16;

/// A moment in the merge: for each window, the first line that is still to come.
using Cut = std::vector<u32>;

class Merger {
 public:
  Merger(std::vector<Window> windows, Job& job) : windows_(std::move(windows)), job_(job) {
    for (const Window& window : windows_) batches_.push_back(&window.batch());
  }

  void run(Writer& writer) {
    for (refill(); const std::optional<Place> last = last_safe_line(); refill()) {
      const Cut end = cut_after(*last);
      writer.write(batches_, merge_up_to(end, *last));
      if (job_.options.unique) last_code_ = code(*last);
      for (u64 i = 0; i < windows_.size(); ++i) windows_[i].advance_to(end[i]);
    }
    writer.finish();
  }

 private:
  [[nodiscard]] std::string_view code(Place place) const {
    return batches_[place.batch]->code(place.line);
  }

  [[nodiscard]] bool precedes(Place a, Place b) const {
    const int order = job_.compare(windows_[a.batch].rank(a.line), windows_[b.batch].rank(b.line));
    return order != 0 ? order < 0 : std::pair(a.batch, a.line) < std::pair(b.batch, b.line);
  }

  void refill() {
    const u64 round_bytes = round_bytes_per_thread * job_.session.pool.size();
    const u64 wanted =
        std::clamp(round_bytes / windows_.size(), 8 * smallest_window, largest_window);
    const u64 bytes = std::min(wanted, job_.memory() / windows_.size());
    std::vector<Window*> low;
    for (Window& window : windows_) {
      if (window.wants_refill()) low.push_back(&window);
    }
    job_.session.pool.for_each(low.size(),
                               [&](u64 i, unsigned /*thread*/) { low[i]->refill(bytes, job_); });
  }

  /// The earliest last line of a window that has more to read, or else the very last line.
  [[nodiscard]] std::optional<Place> last_safe_line() const {
    std::optional<Place> earliest;
    std::optional<Place> latest;
    for (u32 i = 0; i < windows_.size(); ++i) {
      if (windows_[i].begin() == windows_[i].end()) continue;
      const Place last{i, static_cast<u32>(windows_[i].end() - 1)};
      if (!latest || precedes(*latest, last)) latest = last;
      if (!batches_[i]->is_last() && (!earliest || precedes(last, *earliest))) earliest = last;
    }
    return earliest ? earliest : latest;
  }

  [[nodiscard]] Cut cut_after(Place last) const {
    Cut cut(windows_.size());
    for (u32 i = 0; i < windows_.size(); ++i) {
      const auto lines = std::views::iota(u32(windows_[i].begin()), u32(windows_[i].end()));
      const auto is_merged = [&](u32 line) { return !precedes(last, {i, line}); };
      cut[i] =
          windows_[i].begin() + (std::ranges::partition_point(lines, is_merged) - lines.begin());
    }
    return cut;
  }

  /// For each window, how many lines the windows before it give up to `cut`; then the total.
  [[nodiscard]] std::vector<u64> running_totals(const Cut& cut) const {
    std::vector<u64> totals{0};
    for (u64 i = 0; i < cut.size(); ++i) totals.push_back(totals[i] + cut[i] - windows_[i].begin());
    return totals;
  }

  /// The last line of each piece of the round, from a random sample.
  [[nodiscard]] std::vector<Place> choose_piece_ends(const std::vector<u64>& totals, Place last) {
    const u64 threads = job_.session.pool.size();
    const u64 pieces = std::clamp<u64>(totals.back() / smallest_piece, 1, 4 * threads);
    std::vector<Place> samples((pieces - 1) * samples_per_piece);
    for (Place& sample : samples) {
      const u64 pick = random_() % totals.back();
      const u32 i = std::ranges::upper_bound(totals, pick) - totals.begin() - 1;
      sample = {i, static_cast<u32>(windows_[i].begin() + pick - totals[i])};
    }
    std::ranges::sort(samples, [&](Place a, Place b) { return precedes(a, b); });
    std::vector<Place> ends;
    for (u64 i = 1; i < pieces; ++i) ends.push_back(samples[i * samples.size() / pieces]);
    ends.push_back(last);
    return ends;
  }

  std::span<const Place> merge_up_to(const Cut& end, Place last) {
    const std::vector<u64> totals = running_totals(end);
    const std::vector<Place> ends = choose_piece_ends(totals, last);
    merged_.resize(totals.back());
    std::vector<std::span<Place>> pieces(ends.size());
    job_.session.pool.for_each(ends.size(), [&](u64 i, unsigned /*thread*/) {
      pieces[i] = merge_piece(i == 0 ? start() : cut_after(ends[i - 1]), cut_after(ends[i]));
      if (!job_.options.unique) return;
      pieces[i] = without_ties(
          pieces[i], i == 0 ? std::optional<std::string_view>(last_code_) : code(ends[i - 1]));
    });
    Place* out = merged_.data();
    for (const std::span<Place> piece : pieces) {
      if (piece.data() != out) std::ranges::copy(piece, out);
      out += piece.size();
    }
    return {merged_.data(), out};
  }

  [[nodiscard]] Cut start() const {
    Cut cut;
    for (const Window& window : windows_) cut.push_back(window.begin());
    return cut;
  }

  [[nodiscard]] std::span<Place> merge_piece(const Cut& begin, const Cut& end) const {
    std::vector<Tournament::Range> ranges;
    for (u32 i = 0; i < windows_.size(); ++i) {
      if (begin[i] < end[i]) ranges.push_back({batches_[i], i, begin[i], end[i]});
    }
    const std::span<Place> piece(merged_.data() + running_totals(begin).back(),
                                 merged_.data() + running_totals(end).back());
    const u64 prefix = shared_prefix(ranges);
    Tournament(std::move(ranges), prefix, job_).merge(piece);
    return piece;
  }

  /// In a sorted range, every code shares what the first and the last one do.
  [[nodiscard]] u64 shared_prefix(std::span<const Tournament::Range> ranges) const {
    std::string_view prefix = ranges.empty() ? "" : ranges[0].batch->code(ranges[0].next);
    for (const Tournament::Range& range : ranges) {
      if (!windows_[range.batch_index].is_sorted()) return 0;
      for (const u32 line : {range.next, range.end - 1}) {
        prefix = {prefix.begin(), std::ranges::mismatch(prefix, range.batch->code(line)).in1};
      }
    }
    return prefix.size();
  }

  [[nodiscard]] std::span<Place> without_ties(std::span<Place> piece,
                                              std::optional<std::string_view> before) const {
    u64 kept = 0;
    for (const Place place : piece) {
      if (std::exchange(before, code(place)) != code(place)) piece[kept++] = place;
    }
    return piece.first(kept);
  }

  std::vector<Window> windows_;
  std::vector<const Batch*> batches_;
  Job& job_;
  Region<Place> merged_;
  std::optional<std::string> last_code_;  // Of the round before.
  std::minstd_rand random_;               // It decides only how the work is shared out.
};

}  // namespace

u64 widest_merge(const Job& job, u64 largest_line) {
  return std::clamp<u64>(job.memory() / std::max(smallest_window, 2 * largest_line), 2,
                         most_inputs);
}

void merge(std::vector<Window> windows, Writer& writer, Job& job) {
  job.session.log.phase("merge");
  Merger(std::move(windows), job).run(writer);
}

}  // namespace lexrow::cli::sort
