// Each round refills a window of every run, and threads merge its parts with a tournament.
#include "kmers/merge.hpp"

#include <algorithm>

#include "kmers/parts.hpp"
#include "runs/rounds.hpp"
#include "runs/tournament.hpp"

namespace lexrow::kmers {
namespace {

constexpr u64 round_per_thread = 96 << 10;
constexpr u64 smallest_window = 32;

struct Cursor {
  [[nodiscard]] bool done() const { return count == counts_end; }
  [[nodiscard]] u64 chunk() const { return *kmer; }
  [[nodiscard]] int compare(const Cursor& other) const {
    for (u64 i = 1; i < limbs; ++i) {
      if (kmer[i] != other.kmer[i]) return kmer[i] < other.kmer[i] ? -1 : 1;
    }
    return 0;
  }
  void advance() {
    kmer += limbs;
    ++count;
  }

  const u64* kmer;
  const u64* count;
  const u64* counts_end;
  u32 limbs;
  u32 table;
};

/// Where a k-mer is folded. No other k-mer of the round has a `slot` from this one's up to as many
/// further on as it has holdings.
struct Seat {
  unsigned thread;
  u64 slot;
};

/// `fold(holdings, seat)` gives the count of a k-mer in the result, or 0 to leave it out.
template <class Fold>
u64 merge_part(std::vector<Cursor> cursors, u64* kmers, u64* counts, Seat seat, const Fold& fold) {
  if (cursors.empty()) return 0;
  const u64 limbs = cursors.front().limbs;
  std::vector<Holding> holdings(cursors.size());
  u64 size = 0;
  for (runs::Tournament<Cursor> tournament(cursors); !tournament.done();) {
    const Cursor first = cursors[tournament.winner()];
    Holding* last = holdings.data();
    *last = {first.table, *first.count};
    for (tournament.advance(); !tournament.done() && tournament.chunk() == first.chunk();
         tournament.advance()) {
      const Cursor& next = cursors[tournament.winner()];
      if (next.compare(first) != 0) break;
      if (next.table != last->table) *++last = {next.table, 0};
      last->count = add_counts(last->count, *next.count);
    }
    kmers[size * limbs] = first.kmer[0];
    for (u64 i = 1; i < limbs; ++i) kmers[size * limbs + i] = first.kmer[i];
    counts[size] = fold(std::span<const Holding>(holdings.data(), last + 1), seat);
    seat.slot += last + 1 - holdings.data();
    size += counts[size] > 0;
  }
  return size;
}

class Merge {
 public:
  Merge(std::span<const KmerRun> runs, const MergeWorkspace& workspace) : workspace_(workspace) {
    u64 total = 0;
    for (const KmerRun& run : runs) total += run.size;
    if (total == 0) return;
    k_ = runs.front().layout.k;
    // An entry is held in a window, in a part of the result, and in the joined result.
    const u64 round = std::min(round_per_thread * workspace.pool.size(),
                               workspace.memory / (3 * kmer_entry_bytes(k_)));
    for (const KmerRun& run : runs) {
      const u64 share = static_cast<double>(round) * run.size / total;
      const u64 size = std::min(std::max(share, smallest_window), run.size);
      if (size > 0) windows_.emplace_back(run, size, workspace.scratch);
      capacity_ += size;
    }
  }

  /// The most entries of a round.
  [[nodiscard]] u64 capacity() const { return capacity_; }

  /// For a single run.
  void copy(const KmerCounter::Sink& sink) {
    while (refill()) {
      KmerWindow& window = windows_.front();
      sink({k_, {window.kmer(0), window.kmer(window.end())}, {window.count(0), window.end()}});
      window.advance_to(window.end());
    }
  }

  template <class Fold>
  void run(const Fold& fold, const KmerCounter::Sink& sink) {
    if (windows_.empty()) return;
    const KmerParts result(k_, capacity_, workspace_.scratch);
    const auto compare = [this, limbs = kmer_limbs(k_)](runs::Entry a, runs::Entry b) {
      const u64* const first = windows_[a.window].kmer(a.index);
      const u64* const second = windows_[b.window].kmer(b.index);
      return int{kmer_less(second, first, limbs)} - int{kmer_less(first, second, limbs)};
    };
    const runs::RoundPlanner planner(windows_, compare, /*ties_together=*/true, workspace_.pool);
    for (refill(); const std::optional<runs::Round> round = planner.plan(); refill()) {
      std::vector<KmerParts::Part> parts(round->lasts.size());
      workspace_.pool.for_each(parts.size(), [&](u64 i, unsigned thread) {
        const u64 begin = round->offsets[i];
        parts[i] = {begin,
                    merge_part(cursors(round->cuts[i], round->cuts[i + 1]), result.kmers(begin),
                               result.counts(begin), {thread, begin}, fold)};
      });
      result.join(parts, workspace_.pool, sink);
      for (u64 i = 0; i < windows_.size(); ++i) windows_[i].advance_to(round->cuts.back()[i]);
    }
  }

 private:
  /// Returns whether any k-mer is left.
  bool refill() {
    std::erase_if(windows_, [](const KmerWindow& window) {
      return window.is_last() && window.begin() == window.end();
    });
    std::vector<KmerWindow::Load> loads;
    for (KmerWindow& window : windows_) window.plan_refill(loads);
    workspace_.pool.for_each(loads.size(), [&](u64 i, unsigned /*thread*/) { loads[i].run(); });
    for (const KmerWindow::Load& load : loads) load.window->check_seams(load);
    return !windows_.empty();
  }

  [[nodiscard]] std::vector<Cursor> cursors(const runs::Cut& begin, const runs::Cut& end) const {
    std::vector<Cursor> all;
    for (u64 i = 0; i < windows_.size(); ++i) {
      const KmerWindow& window = windows_[i];
      if (begin[i] == end[i]) continue;
      all.push_back({window.kmer(begin[i]), window.count(begin[i]), window.count(end[i]),
                     static_cast<u32>(kmer_limbs(k_)), window.table()});
    }
    return all;
  }

  const MergeWorkspace& workspace_;
  unsigned k_ = 0;
  u64 capacity_ = 0;
  std::vector<KmerWindow> windows_;
};

u64 apply(CountRule rule, std::span<const Holding> holdings) {
  if (rule == CountRule::tables) return holdings.size();
  u64 count = holdings.front().count;
  for (const Holding& other : holdings.subspan(1)) {
    if (rule == CountRule::min) count = std::min(count, other.count);
    if (rule == CountRule::max) count = std::max(count, other.count);
    if (rule == CountRule::sum) count = add_counts(count, other.count);
    if (rule == CountRule::difference) count -= std::min(count, other.count);
  }
  return count;
}

}  // namespace

void merge_runs(std::span<const KmerRun> runs, const MergeWorkspace& workspace,
                const KmerCounter::Sink& sink) {
  if (runs.size() == 1) return Merge(runs, workspace).copy(sink);
  combine_runs(runs, 1, SetOperation::unite, CountRule::sum, workspace, sink);
}

void combine_runs(std::span<const KmerRun> runs, u32 tables, SetOperation operation,
                  CountRule counts, const MergeWorkspace& workspace,
                  const KmerCounter::Sink& sink) {
  const u64 fewest = operation == SetOperation::intersect ? tables : 1;
  const bool subtracts = operation == SetOperation::subtract;
  const u64 most = subtracts && counts != CountRule::difference ? 1 : tables;
  const auto fold = [=](std::span<const Holding> holdings, Seat /*seat*/) {
    if (holdings.size() < fewest || holdings.size() > most) return u64{0};
    return subtracts && holdings.front().table != 0 ? 0 : apply(counts, holdings);
  };
  Merge(runs, workspace).run(fold, sink);
}

std::vector<u64> count_shared(std::span<const KmerRun> runs, u32 tables, CountBounds bounds,
                              const MergeWorkspace& workspace) {
  const u64 size = u64{tables} * tables;
  const u64 stride = size + 16;  // Keeps the threads off each other's cache lines.
  std::vector<u64> shared(stride * workspace.pool.size());
  const auto fold = [&](std::span<const Holding> holdings, Seat seat) {
    for (u64 i = 0; i < holdings.size(); ++i) {
      if (!bounds.hold(holdings[i].count)) continue;
      u64* const row = &shared[seat.thread * stride + u64{holdings[i].table} * tables];
      for (u64 j = i; j < holdings.size(); ++j) {
        row[holdings[j].table] += bounds.hold(holdings[j].count);
      }
    }
    return u64{0};
  };
  Merge(runs, workspace).run(fold, [](const KmerBatch&) {});
  for (u64 i = stride; i < shared.size(); ++i) shared[i % stride] += shared[i];
  shared.resize(size);
  return shared;
}

void list_holdings(std::span<const KmerRun> runs, const HoldingRule& rule,
                   const MergeWorkspace& workspace, const HoldingSink& sink) {
  Merge merge(runs, workspace);
  const auto all = workspace.scratch.take<Holding>(merge.capacity());
  const auto fold = [rule, kept = all.data()](std::span<const Holding> holdings, Seat seat) {
    u64 size = 0;
    for (const Holding& holding : holdings) {
      kept[seat.slot + size] = holding;
      size += rule.bounds.hold(holding.count);
    }
    return size > 0 && size >= rule.fewest && size <= rule.most ? seat.slot << 32 | size : 0;
  };
  merge.run(fold, [&](const KmerBatch& batch) { sink({batch, all.data()}); });
}

}  // namespace lexrow::kmers
