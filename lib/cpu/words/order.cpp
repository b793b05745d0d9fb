// The whole table is the first tie. The threads divide a large tie into buckets together, then each
// sorts whole buckets alone. A key too frequent for that makes a new large tie, further in.
#include "cpu/words/order.hpp"

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include <lexrow/error.hpp>

#include "cpu/radix/partition.hpp"
#include "cpu/words/bucket_sorter.hpp"

namespace lexrow::cpu {
namespace {

using WordPartition = Partition<WordRecord>;

// Measured on Zen 3.
constexpr u64 largest_undivided = 24'000;
constexpr u64 largest_in_cache = 64'000;
constexpr u64 words_per_thread = 6'000;
constexpr u64 buckets_per_thread = 8;

/// Ends an attempt, on every thread, before it has written any of the order.
struct OutsideAlphabet {};

class OrderFinder {
 public:
  OrderFinder(const Keys& keys, u64 count, const Order& order, const Workspace& workspace)
      : keys_(keys),
        count_(count),
        order_(order),
        workspace_(workspace),
        sorter_(workspace.instruction_set) {}

  unsigned run() {
    std::vector<Tie> ties{{0, count_, 0}};
    unsigned rounds = 0;
    for (unsigned round = 0; !ties.empty(); ++round) {
      const u64 limit = largest_small(ties);
      const auto small = std::ranges::partition(ties, [&](Tie tie) { return tie.size > limit; });
      rounds = std::max(rounds, round + sort_small(small));
      for (auto tie = ties.begin(); tie != small.begin(); ++tie) {
        rounds = std::max(rounds, round + sort_large(*tie));
      }
      ties = std::exchange(next_ties_, {});
    }
    return rounds;
  }

 private:
  /// A tie that fits the cache, or cannot keep every thread busy, is better left to one thread if
  /// there are at least as many such ties as it could use threads.
  [[nodiscard]] u64 largest_small(const std::vector<Tie>& ties) const {
    u64 total = 0;
    for (const Tie& tie : ties) total += tie.size;
    const auto break_even = static_cast<u64>(std::sqrt(double(total) * words_per_thread));
    const u64 worth_dividing =
        std::max(largest_in_cache, words_per_thread * workspace_.pool.size());
    return std::max(largest_undivided, std::min(break_even, worth_dividing));
  }

  /// Makes the records of `count` members of a tie, from member `first` on. The members of any tie
  /// but the first lie in its part of the order.
  void make_records(const Tie& tie, u64 first, u64 count, WordRecord* records) const {
    constexpr u64 ahead = 16;
    const Keys keys = keys_;
    if (tie.depth == 0) {
      if (!keys.make_first(first, count, records)) throw OutsideAlphabet();
      return;
    }
    const core::Indices members = order_.indices + tie.begin;
    const u64 depth = tie.depth;
    const core::Word pivot = keys.suffix(members[tie.pivot()], depth);
    for (u64 i = first; i < first + count; ++i) {
      if (i + ahead < first + count) prefetch_suffix(keys.suffix(members[i + ahead], depth));
      *records++ = keys.later(members[i], keys.suffix(members[i], depth), pivot);
    }
  }

  /// Sorts each bucket on one thread, after `fill(i, records)` has made its records.
  template <class Fill>
  unsigned sort_buckets(const std::span<const Tie> buckets, const Fill& fill) const {
    u64 total = 0;
    u64 largest = 0;
    for (const Tie& bucket : buckets) {
      total += bucket.size;
      largest = std::max(largest, bucket.size);
    }
    if (total == 0) return 0;
    const Team team(workspace_, divide_up(total, std::max(largest, words_per_thread)));
    const TeamBuffers<WordRecord> records(team, 2 * largest);
    const TeamBuffers<core::Word> suffixes(team, largest);
    std::vector<BucketSorter> sorters;
    sorters.reserve(team.size());
    for (unsigned i = 0; i < team.size(); ++i) {
      sorters.push_back({keys_, sorter_, order_, {records[i], records[i] + largest, suffixes[i]}});
    }
    std::vector<unsigned> rounds(buckets.size());
    team.for_each(buckets.size(), [&](u64 i, unsigned member) {
      if (buckets[i].size == 0) return;
      fill(i, sorters[member].records());
      rounds[i] = sorters[member].sort(buckets[i]);
    });
    return std::ranges::max(rounds);
  }

  [[nodiscard]] unsigned sort_small(std::span<const Tie> ties) const {
    return sort_buckets(
        ties, [&](u64 i, WordRecord* records) { make_records(ties[i], 0, ties[i].size, records); });
  }

  unsigned sort_large(const Tie& tie) {
    const Team team(workspace_, tie.size / words_per_thread);
    const Splitters<WordRecord> splitters(sample(tie, team), sorter_);
    const u64 tile_size = WordPartition::tile_size_for(tie.size);
    const auto make_tile = [&](u64 tile, WordRecord* records) {
      const u64 count = std::min(tile_size, tie.size - tile * tile_size);
      make_records(tie, tile * tile_size, count, records);
      return count;
    };
    const WordPartition partition(splitters, divide_up(tie.size, tile_size), tile_size, tie.size,
                                  team, make_tile);

    // A bucket with one key is in order as it stands. The rest is left to a later round if it
    // would keep one thread busy for long.
    const u64 fair_share =
        std::max(largest_undivided, tie.size / (buckets_per_thread * team.size()));
    std::vector<Tie> buckets(splitters.buckets());
    for (u64 i = 0; i < buckets.size(); ++i) {
      buckets[i] = {tie.begin + partition.start(i), partition.size(i), tie.depth};
      if (!splitters.has_one_key(i) || buckets[i].size <= fair_share) continue;
      buckets[i].depth = keys_.depth_after(splitters.lowest(i), tie.depth);
      set_aside(partition, i, buckets[i], team);
      buckets[i].size = 0;
    }
    return sort_buckets(buckets, [&](u64 i, WordRecord* records) { partition.gather(i, records); });
  }

  [[nodiscard]] std::vector<WordRecord> sample(const Tie& tie, const Team& team) const {
    const u64 buckets = WordPartition::buckets_for(tie.size, buckets_per_thread * team.size());
    std::vector<WordRecord> records(buckets * Splitters<WordRecord>::samples_per_bucket);
    team.for_ranges(records.size(), 512, [&](u64 begin, u64 end) {
      for (u64 i = begin; i < end; ++i) {
        make_records(tie, sample_place(i, records.size(), tie.size), 1, &records[i]);
      }
    });
    return records;
  }

  /// Writes a bucket with one key to the order, where it is either done or a new tie.
  void set_aside(const WordPartition& partition, u64 bucket, const Tie& tie, const Team& team) {
    std::vector<u64> starts{tie.begin};
    for (u64 tile = 0; tile < partition.tiles(); ++tile) {
      starts.push_back(starts.back() + partition.run(tile, bucket).size());
    }
    team.for_each(partition.tiles(), [&](u64 tile, unsigned /*member*/) {
      const std::span<const WordRecord> run = partition.run(tile, bucket);
      const core::Indices indices = order_.indices + starts[tile];
      for (u64 i = 0; i < run.size(); ++i) indices.set(i, run[i].payload());
      if (order_.repeats != nullptr) std::fill_n(order_.repeats + starts[tile], run.size(), 1);
    });
    if (order_.repeats != nullptr) order_.repeats[tie.begin] = 0;
    if (tie.depth != Keys::equal) next_ties_.push_back(tie);
  }

  Keys keys_;
  u64 count_;
  Order order_;
  const Workspace& workspace_;
  RadixSorter<WordRecord> sorter_;
  std::vector<Tie> next_ties_;
};

}  // namespace

unsigned find_order(const core::Table& table, bool descending, const Order& order,
                    const Workspace& workspace) {
  if (table.count > WordRecord::payload_mask) {
    throw Error(ErrorCode::invalid_argument, "the CPU back end sorts at most " +
                                                 std::to_string(WordRecord::payload_mask) +
                                                 " words in one call");
  }
  const auto sort_by = [&](const Alphabet* alphabet) {
    return OrderFinder({table, descending, alphabet}, table.count, order, workspace).run();
  };
  const std::optional<Alphabet> alphabet = Alphabet::guess(table);
  try {
    return sort_by(alphabet ? &*alphabet : nullptr);
  } catch (const OutsideAlphabet&) {
    return sort_by(nullptr);
  }
}

}  // namespace lexrow::cpu
