// Measures how far two words agree. Most pairs differ at once, so each lane starts alone. Longer
// matches go to teams of lanes, which read in coalesced runs, and the longest to the whole warp.
#pragma once

#include "cuda/launch.cuh"
#include "cuda/words/tuning.hpp"
#include "cuda/words/vector.cuh"

namespace lexrow::cuda {

/// One lane's comparison. The first `length` bytes are known to agree.
struct Match {
  const u8* a;
  const u8* b;
  u64 length;
  u64 limit;  ///< Falls to `length` when the bytes there differ.
};

/// Teams take their members' matches in turn, until each has ended or reached `until`.
template <u32 Lanes, u32 Vectors>
__device__ void extend_in_teams(const Text& text, Match& match, u64 until) {
  constexpr u32 step = Lanes * Vectors * vector_size;
  const u32 member = lane_index() % Lanes;
  const u32 team = (all_lanes >> (warp_size - Lanes)) << (lane_index() - member);
  while (const u32 open = __ballot_sync(all_lanes, match.length < min(match.limit, until))) {
    const int owner = __ffs(open & team) - 1;
    const auto from_owner = [=](const u8* pointer) {
      return reinterpret_cast<const u8*>(
          __shfl_sync(all_lanes, reinterpret_cast<std::uintptr_t>(pointer), owner));
    };
    const u8* a = from_owner(match.a + match.length);
    const u8* b = from_owner(match.b + match.length);
    const u32 mine = min(match.limit - match.length, u64{step});
    const u32 theirs = __shfl_sync(all_lanes, mine, owner);
    const u32 size = owner < 0 ? 0 : theirs;

    Vector vectors[Vectors];
#pragma unroll
    for (u32 c = 0; c < Vectors; ++c) {
      const u32 at = (c * Lanes + member) * vector_size;
      if (at < size) vectors[c] = load_vector(text, a + at);
    }
    u32 agreed = size;
#pragma unroll
    for (u32 c = 0; c < Vectors; ++c) {
      const u32 at = (c * Lanes + member) * vector_size;
      if (at >= agreed) continue;
      const u32 difference = first_difference(vectors[c], load_vector(text, b + at));
      if (difference < vector_size) agreed = min(agreed, at + difference);
    }
#pragma unroll
    for (u32 distance = 1; distance < Lanes; distance *= 2) {
      agreed = min(agreed, __shfl_xor_sync(all_lanes, agreed, distance));
    }
    if (static_cast<int>(lane_index()) == owner) {
      match.length += agreed;
      if (agreed < step) match.limit = match.length;
    }
  }
}

/// How many of the first `limit` bytes agree. Every lane of the warp must call; an idle one passes
/// a limit of 0.
__device__ inline u64 match_length(const Text& text, const u8* a, const u8* b, u64 limit) {
  Match match{a, b, a == b ? limit : 0, limit};
  if (limit > 2 * vector_size) prefetch(a + min(limit - 1, u64{64}));
  const u64 alone = limit <= tuning::match_alone_whole ? limit : tuning::match_alone_bytes;
#pragma unroll 1
  while (match.length < min(match.limit, alone)) {
    const u8* const from = a + match.length;
    const u32 agreed =
        first_difference(load_vector(text, from), load_vector(text, b + match.length));
    // After the first step, one of the two loads is aligned.
    const u32 step = vector_size - reinterpret_cast<std::uintptr_t>(from) % vector_size;
    match.length = min(match.length + (agreed < vector_size ? agreed : step), limit);
    if (agreed < vector_size) match.limit = match.length;
  }
  extend_in_teams<tuning::match_team_lanes, 2>(text, match, tuning::match_team_bytes);
  extend_in_teams<warp_size, 2>(text, match, limit);
  return match.length;
}

}  // namespace lexrow::cuda
