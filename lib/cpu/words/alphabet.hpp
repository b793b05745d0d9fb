#pragma once

#include <array>
#include <optional>
#include <vector>

#include "jobs/word_job.hpp"

namespace lexrow::cpu {

/// The bytes that each leading column of a table uses. Where those are few, as in DNA or numbers,
/// a key of their ranks covers several times as much of a word as a key of the bytes themselves.
class Alphabet {
 public:
  /// 88 bits, from the top of `high` down.
  struct Ranks {
    u64 high;
    u64 low;
  };

  /// Goes by a sample. Returns nothing if ranks would gain too little.
  static std::optional<Alphabet> guess(const jobs::Table& table);

  [[nodiscard]] u64 columns() const { return columns_.size(); }

  /// Returns nothing if the word is too short, or has a byte that the sample lacked.
  [[nodiscard]] std::optional<Ranks> pack(jobs::Word word) const {
    if (word.size < columns()) return std::nullopt;
    const Ranks ranks{pack(word, 0, high_columns_), pack(word, high_columns_, columns())};
    if (((ranks.high | ranks.low) & unknown) != 0) return std::nullopt;
    return ranks;
  }

 private:
  static constexpr u64 unknown = 1;

  /// Each byte's rank, shifted to its place. The padding keeps the columns in different cache sets.
  using Column = std::array<u64, 256 + 24>;

  [[nodiscard]] u64 pack(jobs::Word word, u64 begin, u64 end) const {
    u64 limb = 0;
#pragma GCC unroll 8
    for (u64 i = begin; i < end; ++i) limb |= columns_[i][word.bytes[i]];
    return limb;
  }

  std::vector<Column> columns_;
  u64 high_columns_ = 0;
};

}  // namespace lexrow::cpu
