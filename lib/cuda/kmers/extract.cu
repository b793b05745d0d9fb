// Packs the text at 2 bits a base, then cuts each k-mer and its reverse complement out of that.
#include "cuda/kmers/extract.hpp"
#include "cuda/launch.cuh"
#include "cuda/words/vector.cuh"

namespace lexrow::cuda {
namespace {

constexpr u32 threads = 512;
constexpr u32 bases_per_limb = 32;

/// Units of 32 letters. One that is all breaks comes first, and enough of them last, so that no
/// k-mer reads out of bounds.
struct PackedText {
  static constexpr u32 spare_units = 1 + kmer_limbs(core::largest_k) + 1;

  u64* bases;   // The first in the highest bits.
  u32* breaks;  // A bit for each letter that is not a base, the first in the lowest.

  [[nodiscard]] __device__ u64 limb_at(u32 position) const {
    const u32 shift = 2 * (position % bases_per_limb);
    const u64* unit = bases + position / bases_per_limb;
    return unit[0] << shift | unit[1] >> 1 >> (63 - shift);
  }

  [[nodiscard]] __device__ bool unbroken(u32 position, u32 length) const {
    u32 found = 0;
    const u32* unit = breaks + position / 32;
    for (int left = length; left > 0; left -= 32, ++unit) {
      found |= __funnelshift_r(unit[0], unit[1], position) << max(32 - left, 0);
    }
    return found == 0;
  }
};

__global__ void pack_text(const u8* text, u32 size, u32 units, PackedText packed) {
  const u32 unit = thread_index();
  if (unit >= units) return;
  const u32 first = (unit - 1) * bases_per_limb;
  const u32 letters = first < size ? min(size - first, bases_per_limb) : 0;
  u64 bases = 0;
  u32 breaks = 0;
#pragma unroll
  for (u32 at = 0; at < bases_per_limb; at += vector_size) {
    const Vector vector =
        at < letters ? load_vector({.begin = text, .end = text + size}, {text + first, letters}, at)
                     : Vector{};
#pragma unroll
    for (u32 i = 0; i < vector_size; ++i) {
      const u8 code = core::base_code(vector[i]);
      bases = bases << 2 | (code & 3);
      breaks |= u32{code == core::not_a_base} << (at + i);
    }
  }
  packed.bases[unit] = bases;
  packed.breaks[unit] = breaks;
}

__device__ u64 reverse_complement(u64 limb) {
  constexpr u64 low_bits = 0x5555555555555555;
  const u64 bits = __brevll(~limb);
  return (bits >> 1 & low_bits) | (bits & low_bits) << 1;
}

struct Kmer {
  PackedText text;
  u32 position;
  u32 k;

  [[nodiscard]] __device__ u64 limb(u32 i, bool reversed) const {
    const u32 done = i * bases_per_limb;
    const u64 bits = reversed
                         ? reverse_complement(text.limb_at(position + k - done - bases_per_limb))
                         : text.limb_at(position + done);
    return bits & ~u64{0} << 2 * (bases_per_limb - min(k - done, bases_per_limb));
  }

  [[nodiscard]] __device__ bool reverse_is_smaller() const {
    u32 i = 0;
    while (i + 1 < kmer_limbs(k) && limb(i, true) == limb(i, false)) ++i;
    return limb(i, true) < limb(i, false);
  }
};

/// Returns a place of its own to each thread that wants one, with one global atomic for the block.
__device__ u32 reserve(bool wanted, u32* count) {
  __shared__ u32 taken;
  __shared__ u32 first;
  if (threadIdx.x == 0) taken = 0;
  __syncthreads();
  const u32 offset = wanted ? atomicAdd(&taken, 1) : 0;
  __syncthreads();
  if (threadIdx.x == 0) first = atomicAdd(count, taken);
  __syncthreads();
  return first + offset;
}

__global__ void cut_kmers(PackedText text, u32 size, core::KmerJob job, u64* limbs, u32* count) {
  const Kmer kmer{text, static_cast<u32>(thread_index()) + bases_per_limb, job.k};
  bool wanted = thread_index() < size && text.unbroken(kmer.position, job.k);
  const bool reversed = wanted && job.canonical && kmer.reverse_is_smaller();
  if (wanted) {
    const u64 first = kmer.limb(0, reversed);
    wanted = job.lowest <= first && first <= job.highest;
  }
  u64* out = limbs + reserve(wanted, count) * kmer_limbs(job.k);
  if (!wanted) return;
  for (u32 i = 0; i < kmer_limbs(job.k); ++i) out[i] = swap_bytes(kmer.limb(i, reversed));
}

}  // namespace

KmerWords extract_kmers(const u8* text, u32 size, const core::KmerJob& job,
                        const Workspace& workspace) {
  const u32 units = divide_up(size, bases_per_limb) + PackedText::spare_units;
  const auto bases = workspace.take<u64>(units);
  const auto breaks = workspace.take<u32>(units);
  const PackedText packed{bases.data(), breaks.data()};
  launch(workspace, pack_text, grid_for(units), text, size, units, packed);

  auto limbs = workspace.take<u64>(size * kmer_limbs(job.k));
  const auto count = workspace.take_zeroed<u32>(1);
  launch(workspace, cut_kmers, grid_for(size, threads), packed, size, job, limbs.data(),
         count.data());
  return {std::move(limbs), workspace.fetch(count.data())};
}

}  // namespace lexrow::cuda
