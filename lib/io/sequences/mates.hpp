#pragma once

#include <deque>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "io/sequences/records.hpp"

namespace lexrow::io::sequences {

/// The reads of one or two files, with the mates of each fragment side by side.
class Fragments {
 public:
  /// Two files hold mates at the same places, under the same names.
  Fragments(std::span<const std::string> paths, const Environment& environment);

  /// Moves on to the next fragments, and returns false at the end.
  bool advance();

  [[nodiscard]] u64 size() const { return starts_.size() - 1; }
  /// The reads of fragment i are those from `starts()[i]` to `starts()[i + 1]`: one or two.
  [[nodiscard]] std::span<const u64> starts() const { return starts_; }
  [[nodiscard]] std::span<const SequenceRecord> reads() const { return reads_; }

 private:
  void pair_files();
  void pair_neighbours();
  void note_lone_mate(std::string_view name);

  std::deque<Records> files_;
  u64 used_ = 0;    // The records of each file that the fragments hold.
  u64 before_ = 0;  // Those in front of them.
  std::vector<SequenceRecord> reads_;
  std::vector<u64> starts_;
  std::unordered_set<std::string> lone_mates_;
};

}  // namespace lexrow::io::sequences
