#pragma once

#include <span>
#include <vector>

#include "runs/batch.hpp"

namespace lexrow::lines {

/// A hash table of the distinct codes of a batch. It holds only the numbers of their first lines,
/// and their counts. All threads look new lines up, and pass each change to the one thread that
/// owns its place. So none waits for another, and each meets its lines in input order.
class DistinctLines {
 public:
  explicit DistinctLines(base::ThreadPool& pool) : pool_(pool), shards_(pool.size()) {}

  /// Of the batch's last `wanted.size()` lines, keeps those that are wanted and have a new code.
  /// The table has all the lines before them.
  void keep_new(runs::Batch& batch, std::span<u8> wanted);

  /// So many codes are best looked up at once.
  static constexpr u64 group_size = 32;
  /// Bit i says whether the table has code i of a group. Each is followed by `readable_slack`
  /// bytes.
  [[nodiscard]] u64 holds(std::span<const std::string_view> codes, const runs::Batch& batch) const;

  /// Moves the counts to the batch, if its lines have counts, and frees the table.
  void flush(runs::Batch& batch);

 private:
  static constexpr u32 no_line = ~u32{0};

  struct Slot {
    u32 hash = 0;
    u32 line = no_line;
  };
  /// A line whose code the table has.
  struct Repeat {
    u32 line;
    u32 first_line;
  };
  /// What one task has for one shard.
  struct alignas(64) Changes {
    std::vector<Slot> unknown;
    std::vector<Repeat> repeats;
  };

  struct alignas(64) Shard {
    [[nodiscard]] const Slot& at(u32 place) const { return slots[place & mask]; }
    [[nodiscard]] Slot& at(u32 place) { return slots[place & mask]; }
    /// Returns the place of the code's slot, or of the free one that would take it.
    [[nodiscard]] u32 find(std::string_view code, u32 hash, const runs::Batch& batch) const;
    void grow();

    std::vector<Slot> slots = std::vector<Slot>(1);  ///< Open addressing with linear probing.
    u64 mask = 0;  ///< Their number is a power of two, and this is one less.
    u64 used = 0;
    std::vector<Slot> fresh;  ///< Of the last lines, those that it has taken.
  };

  [[nodiscard]] u64 owner_of(u64 hash) const { return (hash >> 32) * shards_.size() >> 32; }
  template <class Found>
  void find(std::span<const std::string_view> codes, const runs::Batch& batch,
            const Found& found) const;
  void look_up(const runs::Batch& batch, u64 first, std::span<u8> wanted, Changes* changes);
  void apply(Changes& changes, Shard& shard, const runs::Batch& batch);

  base::ThreadPool& pool_;
  std::vector<Shard> shards_;
  std::vector<Changes> changes_;  // For each task, one for each shard.
  runs::Region<u64> counts_;      // By line, if lines have counts.
  runs::Region<u32> numbers_;     // The number that each of the last lines gets, if it is kept.
};

}  // namespace lexrow::lines
