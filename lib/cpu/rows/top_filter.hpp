// Finds a few candidates among which a row's first K values must be, in one trip through memory.
//
// A stretch of the row is dealt into groups. The K-th least of the groups' least keys is a
// threshold that at least K values reach, and seldom many more. When too many do, the candidates
// are cut down to the best, and give a lower threshold.
#pragma once

#include <algorithm>
#include <span>

#include "base/scratch.hpp"
#include "cpu/rows/row.hpp"
#include "cpu/rows/scan_kernels.hpp"
#include "cpu/rows/tuning.hpp"

namespace lexrow::cpu::rows {

template <class Key>
class TopFilter {
 public:
  /// `most`, the limit on the candidates, is at least `kept`.
  TopFilter(const jobs::KeyCodec<Key>& codec, InstructionSet set, u64 kept, u64 most,
            base::Scratch& scratch)
      : kernels_(scan_kernels_for<Key>(set)),
        codec_(codec),
        kept_(kept),
        most_(most),
        groups_(round_up(groups_per_kept * kept, scan_block)),
        keys_(scratch.take<Key>(room_for(kept))),
        columns_(scratch.take<u64>(room_for(kept))) {}

  static u64 scratch_bytes(u64 kept) { return room_for(kept) * (sizeof(Key) + sizeof(u64)); }

  /// The rising columns of the candidates from `begin` up to `end`. They last until the next call.
  std::span<const u64> run(const Row& row, u64 begin, u64 end) {
    Collected found{columns_.data(), 0, columns_.size(), begin};
    Key bound = codec_.ones;
    for (u64 seen = begin; found.next < end;) {
      if (found.next >= seen && end - found.next > most_) {
        seen = std::min(end,
                        found.next + std::max(least_threshold_values, values_per_group * groups_));
        bound = std::min(bound, find_threshold(row, found.next, seen));
      }
      kernels_.collect(codec_, row.input, end, bound, found);
      if (found.count <= most_) break;

      // A later value that ties with the last candidate loses to it.
      const Key last = keep_best(row, found);
      if (last == 0) break;
      bound = std::min<Key>(bound, last - 1);
    }
    return {found.columns, found.count};
  }

 private:
  /// For the groups, and for several times the candidates that are kept.
  static u64 room_for(u64 kept) { return groups_per_kept * kept + 2 * scan_block; }

  /// In terms of unfolded keys.
  Key find_threshold(const Row& row, u64 begin, u64 end) {
    kernels_.find_minima(codec_, row.input + begin * sizeof(Key), end - begin, keys_.data(),
                         groups_);
    const Key key = kernels_.find_bound(keys_.data(), groups_, kept_, kept_ + kept_ / 16);
    return key + std::min<Key>(codec_.ones - key, codec_.fold_distance(key));
  }

  /// Leaves from `kept_` to `most_` candidates, and returns a key that none of them is above.
  Key keep_best(const Row& row, Collected& found) {
    const std::span<Key> keys = keys_.span().first(found.count);
    for (u64 i = 0; i < keys.size(); ++i)
      keys[i] = codec_.encode_folded(row.bits_at<Key>(found.columns[i]));
    const Key last = kernels_.find_bound(keys.data(), keys.size(), kept_, most_);
    u64 ties_left = most_ - std::ranges::count_if(keys, [&](Key key) { return key < last; });
    found.count = 0;
    for (u64 i = 0; i < keys.size(); ++i) {
      const bool wanted_tie = keys[i] == last && ties_left > 0;
      found.columns[found.count] = found.columns[i];
      found.count += (keys[i] < last) | wanted_tie;
      ties_left -= wanted_tie;
    }
    return last;
  }

  ScanKernels<Key> kernels_;
  jobs::KeyCodec<Key> codec_;
  u64 kept_;
  u64 most_;
  u64 groups_;
  base::Buffer<Key> keys_;  // The groups' least, or the candidates'.
  base::Buffer<u64> columns_;
};

}  // namespace lexrow::cpu::rows
