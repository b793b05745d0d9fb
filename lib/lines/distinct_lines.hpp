#pragma once

#include <span>
#include <vector>

#include "runs/batch.hpp"

namespace lexrow::lines {

/// A hash table of the distinct codes of a batch. It holds only the numbers of their first lines,
/// and their counts. Each thread owns one range of hashes, so none waits for another, and each
/// meets its lines in input order.
class DistinctLines {
 public:
  explicit DistinctLines(base::ThreadPool& pool) : pool_(pool), shards_(pool.size()) {}

  /// Of the batch's last `wanted.size()` lines, keeps those that are wanted and have a new code.
  void keep_new(runs::Batch& batch, std::span<u8> wanted);

  /// So many codes are best looked up at once.
  static constexpr u64 group_size = 32;
  /// Bit i says whether the table has code i of a group. Each is followed by `readable_slack`
  /// bytes.
  [[nodiscard]] u64 holds(std::span<const std::string_view> codes, const runs::Batch& batch) const;

  /// Moves the counts to the batch, if its lines have counts, and frees the table.
  void flush(runs::Batch& batch);

 private:
  struct Slot {
    u32 hash = 0;
    u32 line = 0;
    u64 count = 0;  ///< 0 in a free slot.
  };

  struct alignas(64) Shard {
    /// Returns the place of the code's slot, or of the free one that would take it.
    [[nodiscard]] u64 find(std::string_view code, u32 hash, const runs::Batch& batch) const;
    void renumber(u32 hash, u32 from, u32 to);
    void grow();

    std::vector<Slot> slots;  ///< Open addressing with linear probing. The size is a power of two.
    u64 used = 0;
    std::vector<u32> lines;  ///< Its share of the last lines, and later those of them that are new.
  };

  [[nodiscard]] u64 owner_of(u64 hash) const { return (hash >> 32) * shards_.size() >> 32; }
  void insert(Shard& shard, const runs::Batch& batch, u64 first) const;

  base::ThreadPool& pool_;
  std::vector<Shard> shards_;
  std::vector<u32> hashes_;   // Of the last lines.
  std::vector<u16> owners_;   // The shard of each, if it is wanted.
  std::vector<u32> numbers_;  // The number that each gets, if it is kept.
};

}  // namespace lexrow::lines
