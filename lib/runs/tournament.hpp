// The k-way merge of sorted sequences, whatever they hold and wherever they lie.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "base/basics.hpp"

namespace lexrow::runs {

/// A tree of losers (Knuth, TAOCP 5.4.1) over cursors. Of equal codes, that of the earlier cursor
/// comes first. Most matches are decided by the first chunk of each code, which the tree holds.
///
/// A `Cursor` has:
///   bool done() const;
///   void advance();
///   u64 chunk() const;                    The start of its code, as a number that orders likewise.
///   int compare(const Cursor&) const;     For equal chunks; not needed if codes are one chunk.
template <class Cursor>
class Tournament {
 public:
  /// There is at least one cursor. They stay the caller's, and `advance` moves them.
  explicit Tournament(std::span<Cursor> cursors) : cursors_(cursors), losers_(cursors.size()) {
    winner_ = play_subtree(1);
  }

  [[nodiscard]] bool done() const { return winner_.cursor >= ended; }
  /// The number of the cursor whose code is next, and that code's chunk.
  [[nodiscard]] u64 winner() const { return winner_.cursor; }
  [[nodiscard]] u64 chunk() const { return winner_.chunk; }

  [[gnu::always_inline]] void advance() {
    const u64 cursor = winner_.cursor;
    cursors_[cursor].advance();
    Player player = enter(cursor);
    for (u64 node = (cursor + cursors_.size()) / 2; node > 0; node /= 2) {
      // The outcome is a coin toss, so the swap must not be a branch.
      Player& waiting = losers_[node];
      const u64 swap = -u64{wins(waiting, player)};
      const Player change{(waiting.chunk ^ player.chunk) & swap,
                          (waiting.cursor ^ player.cursor) & swap};
      waiting = {waiting.chunk ^ change.chunk, waiting.cursor ^ change.cursor};
      player = {player.chunk ^ change.chunk, player.cursor ^ change.cursor};
    }
    winner_ = player;
  }

 private:
  /// In place of the number of a cursor that is done, so that it loses every match.
  static constexpr u64 ended = u64{1} << 63;

  struct Player {
    u64 chunk = 0;
    u64 cursor = 0;
  };

  [[nodiscard]] Player enter(u64 cursor) const {
    if (cursors_[cursor].done()) return {~u64{0}, ended};
    return {cursors_[cursor].chunk(), cursor};
  }

  [[nodiscard]] bool wins(Player a, Player b) const {
    if constexpr (requires(const Cursor& cursor) { cursor.compare(cursor); }) {
      if (a.chunk == b.chunk) [[unlikely]] {
        const int order =
            (a.cursor | b.cursor) >= ended ? 0 : cursors_[a.cursor].compare(cursors_[b.cursor]);
        return order == 0 ? a.cursor < b.cursor : order < 0;
      }
      return a.chunk < b.chunk;
    } else {
      return (a.chunk < b.chunk) | ((a.chunk == b.chunk) & (a.cursor < b.cursor));
    }
  }

  /// Node n has the children 2n and 2n + 1, and the cursors follow the last node.
  Player play_subtree(u64 node) {
    if (node >= cursors_.size()) return enter(node - cursors_.size());
    Player winner = play_subtree(2 * node);
    losers_[node] = play_subtree(2 * node + 1);
    if (wins(losers_[node], winner)) std::swap(losers_[node], winner);
    return winner;
  }

  std::span<Cursor> cursors_;
  std::vector<Player> losers_;
  Player winner_;
};

}  // namespace lexrow::runs
