#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "kmers/bloom_filter.hpp"
#include "kmers/stored_table.hpp"

namespace lexrow::kmers {

/// Counts the k-mers of records that a table holds, until a record has enough.
///
/// It works in rounds, from the two ends of each record in turn, since one wrong base spoils k
/// neighbouring k-mers. Later rounds look further, so most records that match cost a few look-ups.
/// Those that do not match need all their k-mers tried, and once they are many a Bloom filter
/// spares most of those searches.
class HitCounter {
 public:
  HitCounter(const StoredTable& table, CountBounds bounds, u64 min_hits, double min_share,
             TableWorkspace& workspace)
      : table_(table),
        k_(table.kind().k),
        bounds_(bounds),
        min_hits_(min_hits),
        min_share_(min_share),
        workspace_(workspace) {}

  /// Returns how many hits each group of sequences lacks. Group i is those from `starts[i]` to
  /// `starts[i + 1]`.
  std::vector<u64> count(std::span<const std::string_view> sequences, std::span<const u64> starts);

 private:
  struct Pending {
    std::string_view rest;  ///< The part of the sequence whose k-mers have not been tried.
    u64* lacking;           ///< Of its group.
    u64 places = 0;         ///< To try in this round.
    u64 kmers = 0;          ///< Those that are searched for.
  };

  [[nodiscard]] u64 hits_needed(std::span<const std::string_view> group) const;
  void run_rounds(std::vector<Pending> pending);
  void try_places(std::span<Pending> records, bool from_end);
  u64 extract(Pending& record, bool from_end, u64* kmers) const;
  void consider_bloom_filter();

  const StoredTable& table_;
  unsigned k_;
  CountBounds bounds_;
  u64 min_hits_;
  double min_share_;
  TableWorkspace& workspace_;
  u64 misses_ = 0;
  std::optional<BloomFilter> bloom_filter_;
};

}  // namespace lexrow::kmers
