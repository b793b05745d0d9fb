// An MSD radix sort of key-pointer pairs, a chunk at a time (see docs/algorithm.md).
//
// The whole table is the first tie. The threads divide a large tie into buckets together, then each
// sorts whole buckets alone. A key too frequent for that makes a new large tie, further in.
#include "cpu/words/msd_radix.hpp"

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include <lexrow/error.hpp>

#include "cpu/radix/partition.hpp"
#include "cpu/words/bucket_sorter.hpp"
#include "cpu/words/shared_prefix.hpp"

namespace lexrow::cpu {
namespace {

using WordPartition = Partition<KeyPointerPair>;

/// Ends an attempt, on every thread, before it has written any of the order.
struct OutsideAlphabet {};

class MsdRadixSort {
 public:
  MsdRadixSort(const ChunkKeys& keys, u64 count, const Order& order, const HostWorkspace& workspace)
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
  /// The largest tie that one thread sorts alone. Dividing a tie among threads pays only if it
  /// outgrows the cache, or if there are too few other ties to keep the threads busy.
  [[nodiscard]] u64 largest_small(const std::vector<Tie>& ties) const {
    u64 total = 0;
    for (const Tie& tie : ties) total += tie.size;
    const auto break_even = static_cast<u64>(std::sqrt(double(total) * tuning::words_per_thread));
    const u64 worth_dividing =
        std::max(tuning::largest_in_cache, tuning::words_per_thread * workspace_.pool.size());
    return std::max(tuning::largest_undivided, std::min(break_even, worth_dividing));
  }

  /// The members of any tie but the first, which needs no pivot, lie in its part of the order.
  [[nodiscard]] jobs::Word choose_pivot(const Tie& tie) const {
    if (tie.depth == 0) return {};
    return keys_.choose_pivot(
        tie, [&](u64 i) { return keys_.suffix(order_.indices[tie.begin + i], tie.depth); });
  }

  /// Makes the records of `count` members of a tie, from member `first` on.
  void make_records(const Tie& tie, jobs::Word pivot, u64 first, u64 count,
                    KeyPointerPair* records) const {
    constexpr u64 ahead = 16;
    const ChunkKeys keys = keys_;
    const jobs::Indices members = order_.indices + tie.begin;
    if (tie.depth == 0) {
      const u64 run = order_.listed == 0 ? count : 1;  // Of neighbours in the table.
      for (u64 i = first; i < first + count; i += run, records += run) {
        const u64 index = order_.listed == 0 ? i : members[i];
        if (!keys.make_first(index, run, records)) throw OutsideAlphabet();
      }
      return;
    }
    const u64 depth = tie.depth;
    for (u64 i = first; i < first + count; ++i) {
      if (i + ahead < first + count) prefetch_suffix(keys.suffix(members[i + ahead], depth));
      *records++ = keys.by_pivot(members[i], keys.suffix(members[i], depth), pivot);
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
    const Team team(workspace_, divide_up(total, std::max(largest, tuning::words_per_thread)));
    const TeamBuffers<KeyPointerPair> records(team, 2 * largest);
    const TeamBuffers<jobs::Word> suffixes(team, largest);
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
    return sort_buckets(ties, [&](u64 i, KeyPointerPair* records) {
      make_records(ties[i], choose_pivot(ties[i]), 0, ties[i].size, records);
    });
  }

  unsigned sort_large(const Tie& tie) {
    const Team team(workspace_, tie.size / tuning::words_per_thread);
    const jobs::Word pivot = choose_pivot(tie);
    const Splitters<KeyPointerPair> splitters(sample(tie, pivot, team), sorter_);
    const u64 tile_size = WordPartition::tile_size_for(tie.size);
    const auto make_tile = [&](u64 tile, KeyPointerPair* records) {
      const u64 count = std::min(tile_size, tie.size - tile * tile_size);
      make_records(tie, pivot, tile * tile_size, count, records);
      return count;
    };
    const WordPartition partition(splitters, divide_up(tie.size, tile_size), tile_size, tie.size,
                                  team, make_tile);

    // A bucket with one key is in order as it stands. The rest is left to a later round if it
    // would keep one thread busy for long.
    const u64 fair_share =
        std::max(tuning::largest_undivided, tie.size / (tuning::buckets_per_thread * team.size()));
    std::vector<Tie> buckets(splitters.buckets());
    std::vector<u64> frequent;
    for (u64 i = 0; i < buckets.size(); ++i) {
      if (splitters.has_one_key(i) && partition.size(i) > fair_share) {
        frequent.push_back(i);
      } else {
        buckets[i] = {tie.begin + partition.start(i), partition.size(i), tie.depth};
      }
    }
    set_aside(partition, frequent, splitters, tie, team);
    return sort_buckets(buckets,
                        [&](u64 i, KeyPointerPair* records) { partition.gather(i, records); });
  }

  [[nodiscard]] std::vector<KeyPointerPair> sample(const Tie& tie, jobs::Word pivot,
                                                   const Team& team) const {
    const u64 buckets =
        WordPartition::buckets_for(tie.size, tuning::buckets_per_thread * team.size());
    std::vector<KeyPointerPair> records(buckets * Splitters<KeyPointerPair>::samples_per_bucket);
    team.for_ranges(records.size(), 256, [&](u64 begin, u64 end) {
      for (u64 i = begin; i < end; ++i) {
        make_records(tie, pivot, base::Sample{records.size(), tie.size}[i], 1, &records[i]);
      }
    });
    return records;
  }

  /// Writes buckets with one key to the order, where each is either done or a new tie.
  void set_aside(const WordPartition& partition, std::span<const u64> buckets,
                 const Splitters<KeyPointerPair>& splitters, const Tie& tie, const Team& team) {
    if (buckets.empty()) return;
    std::vector<u64> starts;  // Of each bucket's run in each tile.
    for (const u64 bucket : buckets) {
      for (u64 tile = 0, start = tie.begin + partition.start(bucket); tile < partition.tiles();) {
        starts.push_back(start);
        start += partition.run(tile++, bucket).size();
      }
    }
    team.for_each(partition.tiles(), [&](u64 tile, unsigned /*member*/) {
      for (u64 i = 0; i < buckets.size(); ++i) {
        const std::span<const KeyPointerPair> run = partition.run(tile, buckets[i]);
        const u64 start = starts[i * partition.tiles() + tile];
        const jobs::Indices indices = order_.indices + start;
        for (u64 j = 0; j < run.size(); ++j) indices.set(j, run[j].payload());
        if (order_.repeats != nullptr) std::fill_n(order_.repeats + start, run.size(), 1);
      }
    });
    for (const u64 bucket : buckets) {
      const Tie next{tie.begin + partition.start(bucket), partition.size(bucket),
                     keys_.depth_after(splitters.lowest(bucket), tie.depth)};
      if (order_.repeats != nullptr) order_.repeats[next.begin] = 0;
      if (next.depth != ChunkKeys::equal) next_ties_.push_back(next);
    }
  }

  ChunkKeys keys_;
  u64 count_;
  Order order_;
  const HostWorkspace& workspace_;
  RadixSorter<KeyPointerPair> sorter_;
  std::vector<Tie> next_ties_;
};

}  // namespace

unsigned find_order(const jobs::Table& table, bool descending, const Order& order,
                    const HostWorkspace& workspace) {
  if (table.count > KeyPointerPair::payload_mask) {
    throw Error(ErrorCode::invalid_argument, "the CPU back end sorts at most " +
                                                 std::to_string(KeyPointerPair::payload_mask) +
                                                 " words in one call");
  }
  const jobs::Table words = order.listed == 0 ? without_shared_prefix(table, workspace) : table;
  const auto sort_by = [&](const Alphabet* alphabet) {
    const u64 count = order.listed == 0 ? table.count : order.listed;
    return MsdRadixSort({words, descending, alphabet}, count, order, workspace).run();
  };
  const std::optional<Alphabet> alphabet = Alphabet::guess(words);
  try {
    return sort_by(alphabet ? &*alphabet : nullptr);
  } catch (const OutsideAlphabet&) {
    return sort_by(nullptr);
  }
}

}  // namespace lexrow::cpu
