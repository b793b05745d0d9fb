// After a sort by the top bits of the keys, pairs that share those bits form a group. In a small
// group each pair counts the keys below its own, which is cheaper than the radix passes it spares.
#include <cuda/std/array>
#include <type_traits>

#include "cuda/launch.cuh"
#include "cuda/tuning.hpp"
#include "cuda/words/tie_list.cuh"

namespace lexrow::cuda {
namespace {

constexpr u32 threads = 256;
constexpr u32 block_slots = 8 * threads;
constexpr u32 halo = tuning::small_tie;

struct Tally {
  LargeTally large;
  u32 tied_words;
};

template <class Key>
struct GroupJob {
  const Key* keys;
  const u32* words;
  u32 count;
  Key unsorted_bits;
  Origin origin;

  u32* order;
  TiedWord* tied;
  LargeTie* large;
  Tally* tally;

  [[nodiscard]] __device__ bool same_group(Key a, Key b) const {
    return ((a ^ b) & ~unsorted_bits) == 0;
  }
};

/// The keys of a block's slots, with enough on both sides to see any small group whole.
template <class Key>
struct Window {
  static constexpr u32 size = halo + block_slots + halo + warp_size;
  static_assert(size % warp_size == 0 && size < 1 << (least_sorted_bits - 1));

  // Within a group the top bits of a key say nothing. They make room for its position, which breaks
  // ties, and for a clear sign bit, which turns a comparison into a subtraction.
  Key ranks[size];
  u32 heads[size / warp_size];  // A bit for each key that starts a group.

  __device__ static Key rank_key(Key key, u32 i) { return key << least_sorted_bits >> 1 | i; }

  /// Positions outside the pairs each count as a group.
  __device__ void load(const GroupJob<Key>& job, u32 first_slot) {
    const Key* keys = job.keys + first_slot - halo;
    const u32 first = first_slot == 0 ? halo : 0;
    const u32 end = halo + min(job.count - first_slot, size - halo);
#pragma unroll
    for (u32 step = 0; step < divide_up(size, threads); ++step) {
      const u32 i = step * threads + threadIdx.x;
      if ((step + 1) * threads > size && i >= size) break;
      const bool inner = i > first && i < end;
      const Key key = inner || i == first ? __ldg(keys + i) : 0;
      const Key before = inner ? __ldg(keys + i - 1) : 0;
      ranks[i] = rank_key(key, i);
      const u32 bits = __ballot_sync(all_lanes, !inner || !job.same_group(before, key));
      if (lane_index() == 0) heads[i / warp_size] = bits;
    }
    __syncthreads();
  }

  /// For each bound, how many of the group's rank keys are below it.
  template <class... Bounds>
  [[nodiscard]] __device__ auto count_below(u32 begin, u32 end, Bounds... bounds) const {
    ::cuda::std::array<u32, sizeof...(Bounds)> counts{};
#pragma unroll 4
    for (const Key* rank = ranks + begin; rank != ranks + end; ++rank) {
      int b = 0;
      ((counts[b++] += (*rank - bounds) >> (8 * sizeof(Key) - 1)), ...);
    }
    return counts;
  }

  /// Both searches give up past the halo, where the group is known to be large.
  [[nodiscard]] __device__ u32 group_begin(u32 i) const {
    u32 unit = i / 32;
    u32 bits = heads[unit] & all_lanes >> (31 - i % 32);
    while (bits == 0 && unit > (i - halo) / 32) bits = heads[--unit];
    return bits == 0 ? i - halo : unit * 32 + 31 - __clz(bits);
  }

  [[nodiscard]] __device__ u32 group_end(u32 i) const {
    u32 unit = i / 32;
    u32 bits = heads[unit] & ~1U << i % 32;
    while (bits == 0 && unit < (i + halo) / 32) bits = heads[++unit];
    return bits == 0 ? i + halo + 1 : unit * 32 + __ffs(bits) - 1;
  }
};

template <class Key>
__device__ void record_large_tie(const GroupJob<Key>& job, u32 slot, Key key) {
  u32 size = halo;
  for (u32 step = 1U << (31 - __clz(job.count)); step > 0; step /= 2) {
    const u64 last = u64{slot} + size + step - 1;
    if (last < job.count && job.same_group(job.keys[last], key)) size += step;
  }
  add_large_tie(job.large, &job.tally->large, job.origin, slot, key, size);
}

/// The small ties that a block finds, so that it takes room in the list for all of them at once.
struct FoundTies {
  struct Tie {
    u32 slot;
    u16 offset;
    u16 size;
  };

  Tie ties[block_slots / 2 + halo];
  u32 count;
  u32 words;
  u32 first_entry;

  __device__ void add(u32 slot, u16 size) { ties[atomicAdd(&count, 1)] = {slot, 0, size}; }

  __device__ void publish(TiedWord* list, u32* list_size) {
    __syncthreads();
    if (count == 0) return;
    for (u32 t = threadIdx.x; t < count; t += threads)
      ties[t].offset = atomicAdd(&words, ties[t].size);
    __syncthreads();
    if (threadIdx.x == 0) first_entry = atomicAdd(list_size, words);
    __syncthreads();
    constexpr u32 team = 4;
    for (u32 t = threadIdx.x / team; t < count; t += threads / team) {
      const Tie tie = ties[t];
      for (u16 rank = threadIdx.x % team; rank < tie.size; rank += team) {
        list[first_entry + tie.offset + rank] = {tie.slot + rank, rank, tie.size};
      }
    }
  }
};

template <class Key>
__global__ __launch_bounds__(threads) void settle_kernel(GroupJob<Key> job) {
  __shared__ Window<Key> window;
  __shared__ FoundTies found;
  const u32 first_slot = blockIdx.x * block_slots;
  const u32 slots = job.count - first_slot;
  const Key* keys = job.keys + first_slot + threadIdx.x;
  const u32* own_words = job.words + first_slot + threadIdx.x;
  u32 words[block_slots / threads];
#pragma unroll
  for (u32 step = 0; step < block_slots / threads; ++step) {
    if (step * threads + threadIdx.x < slots) words[step] = own_words[step * threads];
  }
  if (threadIdx.x == 0) found.count = found.words = 0;
  window.load(job, first_slot);

#pragma unroll
  for (u32 step = 0; step < block_slots / threads; ++step) {
    if (step * threads + threadIdx.x >= slots) break;
    const u32 me = halo + step * threads + threadIdx.x;
    const Key key = __ldg(keys + step * threads);
    const u32 begin = window.group_begin(me);
    const u32 end = window.group_end(me);
    const u32 group_slot = first_slot + begin - halo;

    u32 rank = me - begin;
    if (job.unsorted_bits == 0 && is_complete(key)) {
      // The group is one word, many times over.
    } else if (end - begin > tuning::small_tie) {
      if (me == begin) record_large_tie(job, group_slot, key);
    } else if (job.unsorted_bits == 0) {
      if (me == begin && end - begin > 1) found.add(group_slot, end - begin);
    } else if (is_complete(key)) {
      rank = window.count_below(begin, end, window.rank_key(key, me))[0];
    } else {
      const auto [below, before, through] =
          window.count_below(begin, end, window.rank_key(key, 0), window.rank_key(key, me),
                             window.rank_key(key, window.size));
      rank = before;
      if (before == below && through - below > 1) found.add(group_slot + rank, through - below);
    }
    job.order[job.origin.place(group_slot + rank, key)] = words[step];
  }
  found.publish(job.tied, &job.tally->tied_words);
}

}  // namespace

template <class Key>
LargeTies settle_groups(const Text& text, const Pairs<Key>& pairs, u32 first_sorted_bit,
                        const Origin& origin, u32* order, const Workspace& workspace) {
  const u32 count = pairs.size();
  const auto tally = workspace.take_zeroed<Tally>(1);
  const auto tied = workspace.take<TiedWord>(count);
  auto large = room_for_large_ties(count, workspace);
  const GroupJob<Key> job{.keys = pairs.keys.data(),
                          .words = pairs.words.data(),
                          .count = count,
                          .unsorted_bits = (Key{1} << first_sorted_bit) - 1,
                          .origin = origin,
                          .order = order,
                          .tied = tied.data(),
                          .large = large.data(),
                          .tally = tally.data()};
  launch(workspace, settle_kernel<Key>, {divide_up(count, block_slots), threads}, job);

  const Tally found = workspace.fetch(tally.data());
  if (found.tied_words > 0) {
    const u64* round_keys = nullptr;
    if constexpr (std::is_same_v<Key, u64>) round_keys = pairs.keys.data();
    finish_small_ties(text, tied.data(), found.tied_words, round_keys, origin, order, workspace);
  }
  return listed_ties(std::move(large), found.large);
}

template LargeTies settle_groups(const Text&, const Pairs<u32>&, u32, const Origin&, u32*,
                                 const Workspace&);
template LargeTies settle_groups(const Text&, const Pairs<u64>&, u32, const Origin&, u32*,
                                 const Workspace&);

}  // namespace lexrow::cuda
