// Packs chunks of words into key-pointer pairs of 16 bytes: 88 bits of key, a 4-bit length and the
// word's index.
//
// The length counts the word's bytes in the key's chunk, or is one more than fit if the word goes
// on. It puts a proper prefix first, and tells whether words with one key are equal.
#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>

#include "base/sample.hpp"
#include "cpu/radix/record.hpp"
#include "cpu/tuning.hpp"
#include "cpu/words/alphabet.hpp"
#include "jobs/column.hpp"
#include "jobs/word_job.hpp"

namespace lexrow::cpu {

using KeyPointerPair = Record<2, 36>;

/// Words that are equal in their first `depth` bytes, at `begin` and after in some array.
struct Tie {
  u64 begin;
  u64 size;
  u64 depth;
};

class ChunkKeys {
 public:
  static constexpr u64 first_chunk = 11;
  static constexpr u64 later_chunk = 8;
  /// In place of a depth: the words are equal to their ends.
  static constexpr u64 equal = ~u64{0};

  /// With an `alphabet`, the first keys are its ranks in place of the first chunk.
  ChunkKeys(const jobs::Table& table, bool descending, const Alphabet* alphabet)
      : table_(table), alphabet_(alphabet), end_(table.end()), flip_(descending ? ~u64{0} : 0) {}

  /// Word `index` without its first `depth` bytes.
  [[nodiscard]] jobs::Word suffix(u64 index, u64 depth) const {
    const jobs::Word word = table_[index];
    return {word.bytes + depth, word.size - depth};
  }

  /// Starts to load what `suffix` will need.
  void prefetch_offset(u64 index) const {
    if (table_.offsets) __builtin_prefetch((table_.offsets + index).data);
  }

  /// Makes the records of `count` words from `first` on. Returns false if one is outside the
  /// alphabet.
  bool make_first(u64 first, u64 count, KeyPointerPair* records) const {
    if (alphabet_ == nullptr) {
      for (u64 i = 0; i < count; ++i) records[i] = by_first_chunk(next_word(first + i), first + i);
      return true;
    }
    for (u64 i = 0; i < count; ++i) {
      const jobs::Word word = next_word(first + i);
      const std::optional<Alphabet::Ranks> ranks = alphabet_->pack(word);
      if (!ranks) return false;
      const u64 length = word.size > alphabet_->columns() ? first_chunk + 1 : 0;
      records[i] = finish(ranks->high, ranks->low, length, first + i);
    }
    return true;
  }

  /// The member of a tie to compare the others with, given `suffix_of(member)`. The first choice
  /// is random, so no usual order defeats it. A large tie then tries more candidates, and keeps one
  /// that shares a longer prefix with the others: words that agree past the place where they part
  /// from the pivot would tie again.
  template <class SuffixOf>
  [[nodiscard]] jobs::Word choose_pivot(const Tie& tie, const SuffixOf& suffix_of) const {
    u64 seed = tie.begin + tie.size + tie.depth;
    const auto next = [&] { return suffix_of(base::draw(seed++, tie.size)); };
    jobs::Word pivot = next();
    u64 longest = 0;
    const u64 candidates =
        std::min(tie.size / tuning::words_per_pivot_candidate, tuning::most_pivot_candidates);
    for (u64 i = 0; i < candidates; ++i) {
      const jobs::Word other = next();
      const u64 match = match_length(other, pivot, std::min({other.size, pivot.size, window}));
      if (match < longest) continue;
      longest = match;
      pivot = other;
    }
    return pivot;
  }

  /// The key is where the suffix parts from its tie's pivot, then the chunk that starts there.
  /// Below the pivot a longer match sorts later, and above it earlier. So one round skips a shared
  /// prefix of any length, and splits words that leave it at many different places.
  [[nodiscard]] KeyPointerPair by_pivot(u64 index, jobs::Word suffix, jobs::Word pivot) const {
    const u64 limit = std::min({suffix.size, pivot.size, window});
    const u64 match = suffix.bytes == pivot.bytes ? limit : match_length(suffix, pivot, limit);
    const u64 chunk = load(suffix.bytes + match);
    const u64 length = std::min(suffix.size - match, later_chunk + 1);
    const bool below = match < limit ? chunk < load(pivot.bytes + match) : suffix.size < pivot.size;
    const bool same = length == 0 && suffix.size == pivot.size;
    const u64 place = same ? window : below ? match : 2 * window - match;
    const u64 kept = chunk & high_bytes[length];
    return finish(place << 40 | kept >> 24, kept << 40, length, index);
  }

  /// The bytes that words with this record's key share, or `equal`. `depth` is that of the tie that
  /// the key was made for: 0 for a first key.
  [[nodiscard]] u64 depth_after(const KeyPointerPair& record, u64 depth) const {
    const u64 length = (record.limbs[1] ^ flip_) >> KeyPointerPair::payload_bits & 15;
    if (depth == 0 && length <= first_chunk) return equal;
    if (depth == 0) return alphabet_ != nullptr ? alphabet_->columns() : first_chunk;
    if (length <= later_chunk) return equal;
    const u64 place = (record.limbs[0] ^ flip_) >> 40;
    return depth + std::min(place, 2 * window - place) + later_chunk;
  }

 private:
  /// The longest match that the 24 bits of a place can tell apart.
  static constexpr u64 window = (1 << 23) - 1;

  /// By length, the bits of each limb that hold bytes of the word.
  using Masks = std::array<u64, first_chunk + 2>;
  static constexpr auto masks_from = [](u64 first_byte) {
    Masks masks{};
    for (u64 length = 0; length < masks.size(); ++length) {
      for (u64 i = first_byte; i < std::min({length, first_byte + 8, first_chunk}); ++i) {
        masks[length] |= u64{0xFF} << 8 * (7 - i % 8);
      }
    }
    return masks;
  };
  static constexpr Masks high_bytes = masks_from(0);
  static constexpr Masks low_bytes = masks_from(8);

  [[nodiscard]] jobs::Word next_word(u64 index) const {
    prefetch_ahead(table_, index);
    return table_[index];
  }

  /// Among words of one width, one that has only NULs after its first chunk may as well end there.
  /// That settles most of a padded table without a second, scattered reading.
  [[nodiscard]] bool pads_first_chunk(jobs::Word word) const {
    constexpr u64 near = 32;  // Within this many bytes, reading on costs less than a branch.
    if (!table_.fixed_width() || word.size <= first_chunk) return false;
    if (word.bytes[std::min(word.size, near) - 1] != 0) return false;
    u64 rest = 0;
    for (u64 i = first_chunk; i < word.size; i += 8) {
      rest |= load(word.bytes + i) & high_bytes[std::min<u64>(word.size - i, 8)];
      if ((i < near ? 0 : rest) != 0) break;
    }
    return rest == 0;
  }

  [[nodiscard]] KeyPointerPair by_first_chunk(jobs::Word word, u64 index) const {
    const u64 length = std::min(word.size, first_chunk + 1) - pads_first_chunk(word);
    const u64 high = load(word.bytes) & high_bytes[length];
    const u64 low = load(word.bytes + std::min<u64>(length, 8)) & low_bytes[length];
    return finish(high, low, length, index);
  }

  /// Eight bytes as a big-endian number. It may read past a word, but not past the table.
  [[nodiscard]] u64 load(const u8* bytes) const {
    if (end_ - bytes >= 8) [[likely]] {
      return swap_bytes(jobs::load<u64>(bytes, 0));
    }
    u64 value = 0;
    for (int i = 0; i < end_ - bytes; ++i) value |= u64{bytes[i]} << 8 * (7 - i);
    return value;
  }

  [[nodiscard]] u64 match_length(jobs::Word a, jobs::Word b, u64 limit) const {
    constexpr u64 block = 32;
    u64 match = 0;
    while (match + block <= limit && std::memcmp(a.bytes + match, b.bytes + match, block) == 0) {
      match += block;
    }
    for (; match < limit; match += 8) {
      const u64 difference = load(a.bytes + match) ^ load(b.bytes + match);
      if (difference != 0) return std::min(limit, match + std::countl_zero(difference) / 8);
    }
    return limit;
  }

  [[nodiscard]] KeyPointerPair finish(u64 high, u64 low, u64 length, u64 index) const {
    low |= length << KeyPointerPair::payload_bits;
    return {{high ^ flip_, ((low ^ flip_) & ~KeyPointerPair::payload_mask) | index}};
  }

  jobs::Table table_;
  const Alphabet* alphabet_;
  const u8* end_;
  u64 flip_;
};

}  // namespace lexrow::cpu
