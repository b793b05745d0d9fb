#include "cuda/launch.cuh"
#include "cuda/words/alphabet.hpp"
#include "cuda/words/pointers.hpp"
#include "cuda/words/vector.cuh"

namespace lexrow::cuda {
namespace {

constexpr u32 most_positions = Alphabet::most_positions;
constexpr u32 units = Alphabet::symbols / 32;

struct SymbolSets {
  u32 bits[most_positions][units];
  u32 padded;  ///< How many of the last positions lie past the end of some word.
};

/// How many symbols of the set are below this one.
__device__ u32 count_below(const u32 (&set)[units], u32 symbol) {
  u32 count = 0;
#pragma unroll
  for (u32 unit = 0; unit < units; ++unit) {
    const u32 bits = min(symbol - min(symbol, 32 * unit), 32U);
    count += __popc(set[unit] & ((u64{1} << bits) - 1));
  }
  return count;
}

/// A thread for each vector of a sampled word.
__global__ void collect_symbols(Text text, WordSample sample, SymbolSets* seen) {
  __shared__ SymbolSets local;
  u32* const cells = &local.bits[0][0];
  const u32 thread = threadIdx.y * blockDim.x + threadIdx.x;
  for (u32 i = thread; i < most_positions * units; i += blockDim.x * blockDim.y) cells[i] = 0;
  if (thread == 0) local.padded = 0;
  __syncthreads();

  if (thread_index() < sample.count) {
    const jobs::Word word = text[sample[thread_index()]];
    const u32 at = threadIdx.y * vector_size;
    const Vector vector = load_vector(text, word, at);
    for (u32 i = 0; i < vector_size && at + i < word.size; ++i) {
      atomicOr(&local.bits[at + i][vector[i] / 32], 1U << vector[i] % 32);
    }
    if (at == 0 && word.size < most_positions) atomicMax(&local.padded, most_positions - word.size);
  }
  __syncthreads();

  for (u32 i = thread; i < most_positions * units; i += blockDim.x * blockDim.y) {
    if (cells[i] != 0) atomicOr(&seen->bits[i / units][i % units], cells[i]);
  }
  if (thread == 0) atomicMax(&seen->padded, local.padded);
}

struct Fit {
  u32 exact;
  u32 quads;
  u32 bits;
};

/// Takes up to `most` positions while their keys fit, and gives the next one the room that is left.
/// The radices of that one and of the rest of its quad are replaced.
__device__ Fit fit_radices(u32* radices, u32 most, u32 key_bits) {
  // The largest key is the product itself.
  const u128 limit = u128{1} << key_bits;
  u128 product = 1;
  u32 exact = 0;
  for (; exact < most && product * radices[exact] < limit; ++exact) product *= radices[exact];
  u32 positions = exact;
  if (exact < most) {
    u32 radix = 0;
    for (u32 bit = Alphabet::symbols / 2; bit > 0; bit /= 2) {
      if (product * (radix + bit) < limit) radix += bit;
    }
    product *= radices[exact] = radix;
    positions += radix > 1 ? 1 : 0;
  }
  for (u32 at = positions; at % 4 != 0; ++at) radices[at] = 1;
  return {exact, static_cast<u32>(divide_up(positions, 4)), bit_width(product)};
}

/// A row of blocks for each alphabet, a block for each position, and a thread for each symbol.
__global__ void assign_digits(const SymbolSets* seen, u64 longest, Pointers pointers,
                              Alphabet* alphabets) {
  __shared__ u32 sets[most_positions][units];
  __shared__ u32 radices[most_positions];
  __shared__ u32 unpadded;  // Past these positions, the sample shows only padding.
  __shared__ Fit fit;
  const u32 t = threadIdx.x;
  if (t == 0) unpadded = 0;
  __syncthreads();
  if (t < most_positions) {
    for (u32 unit = 0; unit < units; ++unit) sets[t][unit] = seen->bits[t][unit];
    if (t >= most_positions - seen->padded) sets[t][0] |= 1;
    radices[t] = count_below(sets[t], Alphabet::symbols);
    if (radices[t] > 1 || sets[t][0] != 1) atomicMax(&unpadded, t + 1);
  }
  __syncthreads();
  if (t == 0) {
    // One position of the padding shows where words end.
    const u32 most = min(longest, u64{min(unpadded + 1, most_positions)});
    fit = fit_radices(radices, most, pointers.key_bits(most_parts - blockIdx.y));
  }
  __syncthreads();

  const u32 at = blockIdx.x;
  Alphabet& alphabet = alphabets[blockIdx.y];
  const u32 rank = count_below(sets[at], t);
  const u32 distinct = count_below(sets[at], Alphabet::symbols);
  const bool missed = (sets[at][t / 32] >> t % 32 & 1) == 0;
  alphabet.digits[at][t] = at < fit.exact ? rank | (missed ? Alphabet::missed : 0)
                                          : min(rank, distinct - 1) * radices[at] / distinct;
  if (t > 0) return;
  const auto product = [&](u32 begin, u32 end) {
    u128 all = 1;
    for (u32 i = begin; i < end; ++i) all *= radices[i];
    return all;
  };
  const u32 quad_end = round_up(at + 1, 4);
  Alphabet::Shape& shape = alphabet.shape;
  shape.weights[at / 4].inner[at % 4] = product(at + 1, quad_end);
  if (at % 4 == 0) shape.weights[at / 4].whole = product(quad_end, 4 * fit.quads);
  if (at > 0) return;
  shape.exact = fit.exact;
  shape.quads = fit.quads;
  shape.bits = fit.bits;
}

}  // namespace

Buffer<Alphabet> guess_alphabets(const Text& text, const WordSample& sample, u32 count,
                                 const Workspace& workspace) {
  const auto seen = workspace.take_zeroed<SymbolSets>(1);
  auto alphabets = workspace.take<Alphabet>(count);
  constexpr u32 words_per_block = 64;
  launch(workspace, collect_symbols,
         {divide_up(sample.count, words_per_block),
          dim3(words_per_block, most_positions / vector_size)},
         text, sample, seen.data());
  launch(workspace, assign_digits, {most_positions, Alphabet::symbols, 0, count}, seen.data(),
         text.longest, Pointers(text, sample.words), alphabets.data());
  return alphabets;
}

}  // namespace lexrow::cuda
