// Cuts each k-mer, or its reverse complement, out of packed text.
#include "cuda/kmers/extract.hpp"
#include "cuda/launch.cuh"

namespace lexrow::cuda {
namespace {

using kmers::PackedBlock;

constexpr u32 threads = 256;
constexpr u32 letters = PackedBlock::letters;
constexpr u32 letters_per_thread = letters / threads;
constexpr u32 bases_per_limb = 32;
constexpr u32 units = letters / bases_per_limb;

/// A block in shared memory, in units of 32 letters. Spare units keep every read within bounds.
struct Text {
  u64 codes[1 + units + 1];
  u32 is_base[units + 1];

  /// Returns whether this thread found a base.
  __device__ bool load(const PackedBlock& block) {
    const u32 unit = threadIdx.x;
    if (unit > units) return false;
    if (unit == 0) codes[0] = 0;
    codes[1 + unit] = unit < units ? block.codes[unit] : 0;
    is_base[unit] = unit < units ? block.is_base[unit / 2] >> unit % 2 * 32 : 0;
    return is_base[unit] != 0;
  }

  /// The 32 letters before `end`, the last in the highest bits.
  [[nodiscard]] __device__ u64 before(u32 end) const {
    const u32 shift = 2 * (end % bases_per_limb);
    const u64* unit = codes + end / bases_per_limb;
    return unit[0] >> shift | unit[1] << 1 << (63 - shift);
  }

  [[nodiscard]] __device__ bool all_bases(u32 position, u32 length) const {
    if (position + length > letters) return false;
    u32 others = 0;
    const u32* unit = is_base + position / 32;
    for (int left = length; left > 0; left -= 32, ++unit) {
      others |= ~__funnelshift_r(unit[0], unit[1], position) << max(32 - left, 0);
    }
    return others == 0;
  }
};

__device__ u64 reverse_bases(u64 limb) {
  constexpr u64 low_bits = 0x5555555555555555;
  const u64 bits = __brevll(limb);
  return (bits >> 1 & low_bits) | (bits & low_bits) << 1;
}

class Kmer {
 public:
  __device__ Kmer(const Text& text, u32 position, const kmers::KmerJob& job)
      : text_(text), position_(position), k_(job.k), reversed_(job.canonical && reverse_wins()) {}

  [[nodiscard]] __device__ u64 limb(u32 i) const { return limb(i, reversed_); }

 private:
  [[nodiscard]] __device__ u64 limb(u32 i, bool reversed) const {
    const u32 done = i * bases_per_limb;
    const u64 bits = reversed ? ~text_.before(position_ + k_ - done)
                              : reverse_bases(text_.before(position_ + done + bases_per_limb));
    return bits & ~u64{0} << 2 * (bases_per_limb - min(k_ - done, bases_per_limb));
  }

  [[nodiscard]] __device__ bool reverse_wins() const {
    u32 i = 0;
    while (i + 1 < kmer_limbs(k_) && limb(i, true) == limb(i, false)) ++i;
    return limb(i, true) < limb(i, false);
  }

  const Text& text_;
  u32 position_;
  u32 k_;
  bool reversed_;
};

/// Counts of k-mers. Once one block's request is refused, so are all later ones.
struct Requests {
  u32 made;
  u32 granted;
};

/// Returns where the `count` k-mers of a block go, or `room` if they do not fit.
__device__ u32 request(u32 count, u32 room, Requests* requests) {
  const u32 first = atomicAdd(&requests->made, count);
  if (first + count > room) return room;
  atomicAdd(&requests->granted, count);
  return first;
}

__global__ void cut_kmers(PackedBlock* blocks, kmers::KmerJob job, u64* limbs, u32 room,
                          Requests* requests) {
  __shared__ Text text;
  __shared__ u32 count;
  __shared__ u32 first;
  PackedBlock& block = blocks[blockIdx.x];
  const auto position = [](u32 i) { return i * threads + threadIdx.x; };

  // 1. Leave at once if the block is blank, or if the room has run out.
  if (threadIdx.x == 0) count = 0;
  if (!__syncthreads_or(text.load(block))) return;
  if (__syncthreads_or(threadIdx.x == 0 && __ldcg(&requests->made) > room)) return;

  // 2. Number the k-mers that are in the range.
  constexpr u32 unwanted = letters;
  u32 numbers[letters_per_thread];
#pragma unroll
  for (u32 i = 0; i < letters_per_thread; ++i) {
    numbers[i] = unwanted;
    if (!text.all_bases(position(i), job.k)) continue;
    const u64 limb = Kmer(text, position(i), job).limb(0);
    if (job.lowest <= limb && limb <= job.highest) numbers[i] = atomicAdd(&count, 1);
  }
  __syncthreads();

  // 3. Ask for room for all of them.
  if (threadIdx.x == 0) first = request(count, room, requests);
  __syncthreads();
  if (first == room) return;

  // 4. Write them, and blank the block.
#pragma unroll
  for (u32 i = 0; i < letters_per_thread; ++i) {
    if (numbers[i] == unwanted) continue;
    const Kmer kmer(text, position(i), job);
    u64* out = limbs + (first + numbers[i]) * kmer_limbs(job.k);
    for (u32 limb = 0; limb < kmer_limbs(job.k); ++limb) out[limb] = swap_bytes(kmer.limb(limb));
  }
  if (threadIdx.x < block.is_base.size()) block.is_base[threadIdx.x] = 0;
}

}  // namespace

bool extract_kmers(std::span<PackedBlock> blocks, const kmers::KmerJob& job, KmerWords& words,
                   const Workspace& workspace) {
  if (blocks.empty()) return true;
  const u64 limbs = kmer_limbs(job.k);
  const u32 room = words.limbs.size() / limbs - words.count;
  const auto requests = workspace.take_zeroed<Requests>(1);
  launch(workspace, cut_kmers, {blocks.size(), threads}, blocks.data(), job,
         words.limbs.data() + words.count * limbs, room, requests.data());
  const auto [made, granted] = workspace.fetch(requests.data());
  words.count += granted;
  return made == granted;
}

}  // namespace lexrow::cuda
