#include "cpu/words/bucket_sorter.hpp"

namespace lexrow::cpu {

unsigned BucketSorter::sort(const Tie& bucket) {
  repeats_ = order_.repeats == nullptr ? nullptr : order_.repeats + bucket.begin;
  if (repeats_ != nullptr) std::fill_n(repeats_, bucket.size, 0);

  sort_and_find_ties({0, bucket.size, bucket.depth});
  unsigned rounds = 0;
  for (; !next_ties_.empty(); ++rounds) {
    ties_.swap(next_ties_);
    next_ties_.clear();
    split_ties(find_suffixes());
  }

  const jobs::Indices indices = order_.indices + bucket.begin;
  const KeyPointerPair* const sorted = records();
  for (u64 i = 0, size = bucket.size; i < size; ++i) indices.set(i, sorted[i].payload());
  return rounds;
}

void BucketSorter::sort_and_find_ties(const Tie& tie) {
  KeyPointerPair* const all = records();
  sorter_.sort(all + tie.begin, buffers_.spare, tie.size);
  for (u64 begin = tie.begin, last = tie.begin + tie.size - 1; begin < last; ++begin) {
    if (!all[begin].same_key(all[begin + 1])) continue;
    u64 end = begin + 2;
    while (end <= last && all[begin].same_key(all[end])) ++end;
    const u64 depth = keys_.depth_after(all[begin], tie.depth);
    if (depth != ChunkKeys::equal) {
      next_ties_.push_back({begin, end - begin, depth});
      for (u64 i = begin; i < end; ++i) keys_.prefetch_offset(all[i].payload());
    } else if (repeats_ != nullptr) {
      std::fill(repeats_ + begin + 1, repeats_ + end, 1);
    }
    begin = end - 1;
  }
}

// Nothing here waits for an offset, so many are on their way at once.
u64 BucketSorter::find_suffixes() {
  const ChunkKeys keys = keys_;
  const KeyPointerPair* const all = records();
  jobs::Word* suffix = buffers_.suffixes;
  for (const Tie tie : ties_) {
    for (u64 i = tie.begin; i < tie.begin + tie.size; ++i) {
      *suffix++ = keys.suffix(all[i].payload(), tie.depth);
    }
  }
  return suffix - buffers_.suffixes;
}

void BucketSorter::split_ties(u64 suffix_count) {
  constexpr u64 ahead = 16;
  const ChunkKeys keys = keys_;
  const jobs::Word* const suffixes = buffers_.suffixes;
  for (u64 i = 0; i < std::min(ahead, suffix_count); ++i) prefetch_suffix(suffixes[i]);
  u64 next = 0;
  for (const Tie tie : ties_) {
    const jobs::Word pivot = keys.choose_pivot(tie, [&](u64 i) { return suffixes[next + i]; });
    KeyPointerPair* const members = records() + tie.begin;
    for (u64 i = 0; i < tie.size; ++i, ++next) {
      if (next + ahead < suffix_count) prefetch_suffix(suffixes[next + ahead]);
      members[i] = keys.by_pivot(members[i].payload(), suffixes[next], pivot);
    }
    sort_and_find_ties(tie);
  }
}

}  // namespace lexrow::cpu
