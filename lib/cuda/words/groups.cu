// After a sort by the top bits of the keys, pairs that share those bits form a group. In a small
// group each pair counts the keys below its own, which is cheaper than the radix passes it spares.
#include <cuda/std/array>
#include <type_traits>

#include "cuda/launch.cuh"
#include "cuda/words/tie_list.cuh"
#include "cuda/words/tuning.hpp"

namespace lexrow::cuda {
namespace {

constexpr u32 threads = tuning::group_threads;
constexpr u32 block_slots = tuning::group_slots_per_thread * threads;
constexpr u32 halo = tuning::small_tie;

struct TieCounters {
  LargeTieCounter large;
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
  TieCounters* counters;

  [[nodiscard]] __device__ bool same_group(Key a, Key b) const {
    return ((a ^ b) & ~unsorted_bits) == 0;
  }
};

/// The keys of a block's slots, with enough on both sides to see any small group whole.
template <class Key>
struct Neighbourhood {
  static constexpr u32 size = halo + block_slots + halo + warp_size;
  static_assert(size % warp_size == 0 && size < 1 << (least_sorted_bits - 1));

  // The keys of a group share their top bits, so a rank key drops those. That frees the low bits
  // for the key's position, which keeps equal keys in order, and leaves the top bit clear, so that
  // the sign of a difference tells which of two rank keys is smaller.
  Key ranks[size];
  u32 heads[size / warp_size];  // A bit for each key that starts a group.

  __device__ static Key rank_key(Key key, u32 i) { return key << least_sorted_bits >> 1 | i; }

  /// Reads the keys and marks where each group starts. A position before the first pair or after
  /// the last counts as a group of its own.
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

/// Lists the large group that starts at `slot`, after a binary search for its end.
template <class Key>
__device__ void record_large_tie(const GroupJob<Key>& job, u32 slot, Key key) {
  u32 size = halo;
  for (u32 step = 1U << (31 - __clz(job.count)); step > 0; step /= 2) {
    const u64 last = u64{slot} + size + step - 1;
    if (last < job.count && job.same_group(job.keys[last], key)) size += step;
  }
  add_large_tie(job.large, &job.counters->large, job.origin, slot, key, size);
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
    // Give each tie its offset among the block's tied words, and reserve room for them all.
    for (u32 t = threadIdx.x; t < count; t += threads)
      ties[t].offset = atomicAdd(&words, ties[t].size);
    __syncthreads();
    if (threadIdx.x == 0) first_entry = atomicAdd(list_size, words);
    __syncthreads();
    // Most ties are short, so four lanes write the entries of each.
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
  __shared__ Neighbourhood<Key> nearby;
  __shared__ FoundTies found;
  const u32 first_slot = blockIdx.x * block_slots;
  const u32 slots = job.count - first_slot;
  const Key* keys = job.keys + first_slot + threadIdx.x;
  const u32* own_words = job.words + first_slot + threadIdx.x;

  // 1. Start to load this thread's pointers, then bring the block's keys into shared memory.
  u32 words[block_slots / threads];
#pragma unroll
  for (u32 step = 0; step < block_slots / threads; ++step) {
    if (step * threads + threadIdx.x < slots) words[step] = own_words[step * threads];
  }
  if (threadIdx.x == 0) found.count = found.words = 0;
  nearby.load(job, first_slot);

#pragma unroll
  for (u32 step = 0; step < block_slots / threads; ++step) {
    if (step * threads + threadIdx.x >= slots) break;

    // 2. Find the bounds of this pair's group.
    const u32 me = halo + step * threads + threadIdx.x;
    const Key key = __ldg(keys + step * threads);
    const u32 begin = nearby.group_begin(me);
    const u32 end = nearby.group_end(me);
    const u32 group_slot = first_slot + begin - halo;

    // 3. Find the pair's rank within its group. The first pair of each tie reports that tie.
    u32 rank = me - begin;
    if (job.unsorted_bits == 0 && is_complete(key)) {
      // The group holds copies of one word, which the stable radix sort left in order.
    } else if (end - begin > tuning::small_tie) {
      // Too large to count: the whole group goes to prefix doubling.
      if (me == begin) record_large_tie(job, group_slot, key);
    } else if (job.unsorted_bits == 0) {
      // The keys are equal and the words go on, so the group is a small tie.
      if (me == begin && end - begin > 1) found.add(group_slot, end - begin);
    } else if (is_complete(key)) {
      // The key holds the whole word, so its rank is final.
      rank = nearby.count_below(begin, end, nearby.rank_key(key, me))[0];
    } else {
      // Count the smaller keys and the equal ones too, since those tie with this pair.
      const auto counts =
          nearby.count_below(begin, end, nearby.rank_key(key, 0), nearby.rank_key(key, me),
                             nearby.rank_key(key, nearby.size));
      const u32 below = counts[0];  // CUDA 12.0 cannot bind names to its arrays.
      const u32 before = counts[1];
      const u32 through = counts[2];
      rank = before;
      if (before == below && through - below > 1) found.add(group_slot + rank, through - below);
    }

    // 4. Write the pointer to its place in the order.
    job.order[job.origin.place(group_slot + rank, key)] = words[step];
  }

  // 5. List the small ties for `finish_small_ties`.
  found.publish(job.tied, &job.counters->tied_words);
}

}  // namespace

template <class Key>
LargeTies settle_groups(const Text& text, const KeyPointerPairs<Key>& pairs, u32 first_sorted_bit,
                        const Origin& origin, u32* order, const Workspace& workspace) {
  const u32 count = pairs.size();
  const auto counters = workspace.take_zeroed<TieCounters>(1);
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
                          .counters = counters.data()};
  launch(workspace, settle_kernel<Key>, {divide_up(count, block_slots), threads}, job);

  const TieCounters found = workspace.fetch(counters.data());
  if (found.tied_words > 0) {
    const u64* round_keys = nullptr;
    if constexpr (std::is_same_v<Key, u64>) round_keys = pairs.keys.data();
    finish_small_ties(text, tied.data(), found.tied_words, round_keys, origin, order, workspace);
  }
  return listed_ties(std::move(large), found.large);
}

template LargeTies settle_groups(const Text&, const KeyPointerPairs<u32>&, u32, const Origin&, u32*,
                                 const Workspace&);
template LargeTies settle_groups(const Text&, const KeyPointerPairs<u64>&, u32, const Origin&, u32*,
                                 const Workspace&);

}  // namespace lexrow::cuda
