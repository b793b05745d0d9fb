// Finds the ties in the marks that a sort has left. Each starts at a *break*, a mark that is not
// `tied`, and ends at the next.
#include "cuda/launch.cuh"
#include "cuda/words/tie_list.cuh"
#include "cuda/words/tuning.hpp"

namespace lexrow::cuda {
namespace {

constexpr u32 threads = 256;
constexpr u32 thread_slots = 16;
constexpr u32 block_slots = threads * thread_slots;
constexpr u32 no_break = ~0U;

struct TieCounters {
  LargeTieCounter large;
  u32 tied_words;
};

struct Marks {
  const Mark* marks;
  u32 count;

  /// A bit for each of the 16 slots from `first` on that is a break or lies past the end.
  [[nodiscard]] __device__ u32 breaks(u64 first) const {
    if (first >= count) return 0xFFFF;
    static_assert(static_cast<u32>(Mark::tied) == 2);
    const auto tied = [](u32 four) { return (four & 0x02020202) * 0x00810204 >> 24 & 0xF; };
    const uint4 all = __ldg(reinterpret_cast<const uint4*>(marks + first));
    const u32 bits = tied(all.x) | tied(all.y) << 4 | tied(all.z) << 8 | tied(all.w) << 12;
    return ~(bits & ((1U << min(count - first, u64{thread_slots})) - 1)) & 0xFFFF;
  }
};

/// A warp finds the first break of each block's slots, so that the end of a tie is quick to find
/// however far it is. It also clears the counters.
__global__ void find_first_breaks(Marks marks, u32 blocks, u32* first_breaks,
                                  TieCounters* counters) {
  if (thread_index() == 0) *counters = {};
  const u64 block = thread_index() / warp_size;
  if (block >= blocks) return;
  u32 found = no_break;
  for (u32 at = 0; at < block_slots && found == no_break; at += warp_size * thread_slots) {
    const u64 first = block * block_slots + at + lane_index() * thread_slots;
    const u32 breaks = marks.breaks(first);
    const u32 lanes = __ballot_sync(all_lanes, breaks != 0);
    const u32 own = first + __ffs(breaks) - 1;
    if (lanes != 0) found = __shfl_sync(all_lanes, own, __ffs(lanes) - 1);
  }
  if (lane_index() == 0) first_breaks[block] = found;
}

/// The first break past this block's slots. Every thread must call.
__device__ u32 next_break(const u32* first_breaks, u32 count) {
  __shared__ u32 nearest;
  if (threadIdx.x == 0) nearest = count;
  __syncthreads();
  for (u32 block = blockIdx.x + 1 + threadIdx.x;; block += threads) {
    const u32 found = block < gridDim.x ? first_breaks[block] : count;
    const u32 lanes = __ballot_sync(all_lanes, found != no_break);
    if (lane_index() + 1 == __ffs(lanes)) atomicMin(&nearest, found);
    if (__syncthreads_or(lanes != 0)) return nearest;
  }
}

/// The small ties that a block finds, so that it takes room in the list for all of them at once.
struct FoundTies {
  struct Tie {
    u32 slot;
    u16 offset;
    u16 size;
  };

  Tie ties[block_slots / 2];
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

struct TieJob {
  Marks marks;
  const u32* first_breaks;
  const u64* keys;
  Origin origin;
  TiedWord* tied;
  LargeTie* large;
  TieCounters* counters;
};

__global__ __launch_bounds__(threads) void list_ties(TieJob job) {
  __shared__ u16 breaks[threads + 1];
  __shared__ FoundTies found;
  const u64 first_slot = u64{blockIdx.x} * block_slots;
  const u32 own = job.marks.breaks(first_slot + threadIdx.x * thread_slots);
  breaks[threadIdx.x] = own;
  if (threadIdx.x == 0) {
    breaks[threads] = job.marks.breaks(first_slot + block_slots);
    found.count = found.words = 0;
  }
  __syncthreads();

  // A tie starts at each break that no other follows.
  u32 heads = own & ~((own | breaks[threadIdx.x + 1] << thread_slots) >> 1);
  if (!__syncthreads_or(heads != 0)) return;
  const u32 beyond = breaks[threads] == 0 ? next_break(job.first_breaks, job.marks.count) : 0;
  for (; heads != 0; heads &= heads - 1) {
    const u32 slot = first_slot + threadIdx.x * thread_slots + __ffs(heads) - 1;
    u32 unit = threadIdx.x;
    u32 later = own & ~(heads ^ (heads - 1));
    while (later == 0 && unit < threads) later = breaks[++unit];
    const u32 end = later != 0 ? first_slot + unit * thread_slots + __ffs(later) - 1 : beyond;
    if (end - slot <= tuning::small_tie) {
      found.add(slot, end - slot);
    } else {
      const u64 key = job.keys != nullptr ? job.keys[slot] : 0;
      add_large_tie(job.large, &job.counters->large, job.origin, slot, key, end - slot);
    }
  }
  found.publish(job.tied, &job.counters->tied_words);
}

}  // namespace

LargeTies settle_ties(const Text& text, const Mark* marks, u32 count, const u64* keys,
                      const Origin& origin, u32* order, const Workspace& workspace) {
  const u32 blocks = divide_up(count, block_slots);
  const auto first_breaks = workspace.take<u32>(blocks);
  const auto counters = workspace.take<TieCounters>(1);
  const auto tied = workspace.take<TiedWord>(count);
  auto large = workspace.take<LargeTie>(most_large_ties(count, tuning::small_tie));
  const TieJob job{{marks, count}, first_breaks.data(), keys,           origin,
                   tied.data(),    large.data(),        counters.data()};
  launch(workspace, find_first_breaks, grid_for(u64{blocks} * warp_size), job.marks, blocks,
         first_breaks.data(), counters.data());
  launch(workspace, list_ties, {blocks, threads}, job);

  const TieCounters found = workspace.fetch(counters.data());
  if (found.tied_words > 0) {
    finish_small_ties(text, tied.data(), found.tied_words, tuning::small_tie, keys, origin, order,
                      workspace);
  }
  return listed_ties(std::move(large), found.large);
}

}  // namespace lexrow::cuda
