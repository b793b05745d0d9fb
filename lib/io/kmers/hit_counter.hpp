#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "io/kmers/bloom_filter.hpp"
#include "io/kmers/table.hpp"
#include "io/sequences/records.hpp"

namespace lexrow::io::kmer_tables {

/// Counts the k-mers of records that a table holds, until a record has enough.
///
/// It works in rounds, from the two ends of each record in turn, since one wrong base spoils k
/// neighbouring k-mers. Later rounds look further, so most records that match cost a few look-ups.
/// Those that do not match need all their k-mers tried, and once they are many a Bloom filter
/// spares most of those searches.
class HitCounter {
 public:
  HitCounter(const Table& table, CountBounds bounds, u64 enough, Workspace& workspace)
      : table_(table),
        k_(table.kind().k),
        bounds_(bounds),
        enough_(enough),
        workspace_(workspace) {}

  /// Adds to `hits`, for as many records.
  void count(const sequences::Records& records, std::span<u64> hits);

 private:
  struct Pending {
    std::string_view rest;  ///< The part of the sequence whose k-mers have not been tried.
    u64* hits;
    u64 places = 0;  ///< To try in this round.
    u64 kmers = 0;   ///< Those that are searched for.
  };

  void try_places(std::span<Pending> records, bool from_end);
  u64 extract(Pending& record, bool from_end, u64* kmers) const;
  void consider_bloom_filter();

  const Table& table_;
  unsigned k_;
  CountBounds bounds_;
  u64 enough_;
  Workspace& workspace_;
  u64 misses_ = 0;
  std::optional<BloomFilter> bloom_filter_;
};

}  // namespace lexrow::io::kmer_tables
