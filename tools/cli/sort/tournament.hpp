#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "cli/sort/job.hpp"
#include "cli/sort/writer.hpp"

namespace lexrow::cli::sort {

/// Merges ranges of lines with a tree of losers (Knuth, TAOCP 5.4.1). Of equal codes, the one from
/// the earlier range comes first. Most matches are decided by one chunk of each code, which the
/// tree holds itself.
class Tournament {
 public:
  struct Range {
    const Batch* batch;
    u32 batch_index;
    u32 next;
    u32 end;
    std::string_view rest{};  ///< Of the next line's code, after the shared prefix.
  };

  /// No range is empty, and all their codes start with the same `shared_prefix` bytes.
  Tournament(std::vector<Range> ranges, u64 shared_prefix, const Job& job)
      : ranges_(std::move(ranges)),
        losers_(ranges_.size()),
        shared_prefix_(shared_prefix),
        flip_(job.options.ordering.descending ? ~u64{0} : 0),
        job_(job) {}

  /// `merged` has room for exactly the lines of the ranges.
  void merge(std::span<Place> merged) {
    if (merged.empty()) return;
    Player winner = play_subtree(1);
    for (Place& place : merged) {
      Range& range = ranges_[winner.range];
      place = {range.batch_index, range.next++};
      winner = replay(enter(winner.range));
    }
  }

 private:
  struct Player {
    u64 chunk;
    u64 range;
  };

  Player enter(u64 index) {
    Range& range = ranges_[index];
    if (range.next == range.end) return {~u64{0}, index};
    range.rest = range.batch->code(range.next);
    range.rest.remove_prefix(shared_prefix_);
    __builtin_prefetch(range.rest.end() + 128);
    u64 chunk = 0;
    std::memcpy(&chunk, range.rest.data(), sizeof chunk);
    if constexpr (std::endian::native == std::endian::little) chunk = __builtin_bswap64(chunk);
    if (range.rest.size() < sizeof chunk) chunk &= ~(~u64{0} >> (8 * range.rest.size()));
    return {chunk ^ flip_, index};
  }

  [[nodiscard]] bool wins_tie(u64 a, u64 b) const {
    if (ranges_[a].next == ranges_[a].end) return false;
    if (ranges_[b].next == ranges_[b].end) return true;
    const int order = job_.compare(ranges_[a].rest, ranges_[b].rest);
    return order == 0 ? a < b : order < 0;
  }

  [[nodiscard]] bool wins(Player a, Player b) const {
    if (a.chunk == b.chunk) [[unlikely]] {
      return wins_tie(a.range, b.range);
    }
    return a.chunk < b.chunk;
  }

  /// Node n has the children 2n and 2n + 1, and the ranges follow the last node.
  Player play_subtree(u64 node) {
    if (node >= ranges_.size()) return enter(node - ranges_.size());
    Player winner = play_subtree(2 * node);
    losers_[node] = play_subtree(2 * node + 1);
    if (wins(losers_[node], winner)) std::swap(losers_[node], winner);
    return winner;
  }

  Player replay(Player player) {
    for (u64 node = (player.range + ranges_.size()) / 2; node > 0; node /= 2) {
      // The outcome is a coin toss, so the swap must not be a branch.
      Player& waiting = losers_[node];
      const u64 swap = -u64{wins(waiting, player)};
      const Player change{(waiting.chunk ^ player.chunk) & swap,
                          (waiting.range ^ player.range) & swap};
      waiting = {waiting.chunk ^ change.chunk, waiting.range ^ change.range};
      player = {player.chunk ^ change.chunk, player.range ^ change.range};
    }
    return player;
  }

  std::vector<Range> ranges_;
  std::vector<Player> losers_;
  u64 shared_prefix_;
  u64 flip_;
  const Job& job_;
};

}  // namespace lexrow::cli::sort
