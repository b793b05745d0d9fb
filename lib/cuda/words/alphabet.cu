#include "cuda/launch.cuh"
#include "cuda/words/alphabet.cuh"

namespace lexrow::cuda {
namespace {

constexpr u32 units = divide_up(Alphabet::symbols, 32);

/// Bit 0 stands for the end of the word, and bit b + 1 for byte b, so that bits are in order.
struct SymbolSets {
  u32 bits[Alphabet::most_positions][units];
};

/// How many symbols of the set come before the one that `bit` stands for.
__device__ u32 count_below(const u32 (&set)[units], u32 bit) {
  u32 count = __popc(set[bit / 32] & ((1U << bit % 32) - 1));
  for (u32 unit = 0; unit < bit / 32; ++unit) count += __popc(set[unit]);
  return count;
}

__global__ void collect_symbols(Text text, WordSample sample, SymbolSets* seen) {
  __shared__ u32 local[Alphabet::most_positions * units];
  for (u32 i = threadIdx.x; i < Alphabet::most_positions * units; i += blockDim.x) local[i] = 0;
  __syncthreads();

  const auto note = [&](u32 position, u32 bit) {
    atomicOr(&local[position * units + bit / 32], 1U << bit % 32);
  };
  if (thread_index() < sample.count) {
    const jobs::Word word = text[sample[thread_index()]];
    const u32 size = min(word.size, u64{Alphabet::most_positions});
    for (u32 at = 0; at < size; at += vector_size) {
      const Vector vector = load_vector(text, word.bytes + at);
      for (u32 i = 0; i < vector_size && at + i < size; ++i) note(at + i, vector[i] + 1);
    }
    if (size < Alphabet::most_positions) note(size, 0);
  }
  __syncthreads();

  for (u32 i = threadIdx.x; i < Alphabet::most_positions * units; i += blockDim.x) {
    if (local[i] != 0) atomicOr(&seen->bits[i / units][i % units], local[i]);
  }
}

/// A block for each position and a thread for each symbol.
__global__ void assign_digits(const SymbolSets* seen, Alphabet* alphabet) {
  __shared__ u32 radices[Alphabet::most_positions];
  const u32 bit = threadIdx.x;
  if (bit < Alphabet::most_positions) {
    radices[bit] = count_below(seen->bits[bit], Alphabet::symbols);
  }
  __syncthreads();

  // Take positions while twice the product of their radices fits a key.
  u32 positions = 0;
  u32 top_half_positions = 0;
  u64 product = 2;
  u64 weight = 2;
  for (; positions < Alphabet::most_positions; ++positions) {
    const u64 radix = radices[positions];
    if (radix == 0 || __umul64hi(product, radix) != 0) break;
    if (product >> 33 == 0) ++top_half_positions;
    product *= radix;
    if (positions > blockIdx.x) weight *= radix;
  }

  const auto& set = seen->bits[blockIdx.x];
  const bool missed = (set[bit / 32] >> bit % 32 & 1) == 0;
  const u32 symbol = bit == 0 ? Alphabet::end_of_word : bit - 1;
  alphabet->terms[blockIdx.x][symbol] = count_below(set, bit) * weight - (missed ? 1 : 0);
  if (thread_index() == 0) alphabet->shape = {positions, top_half_positions, product};
}

}  // namespace

Buffer<Alphabet> guess_alphabet(const Text& text, const WordSample& sample,
                                const Workspace& workspace) {
  const auto seen = workspace.take_zeroed<SymbolSets>(1);
  auto alphabet = workspace.take<Alphabet>(1);
  launch(workspace, collect_symbols, grid_for(sample.count, 128), text, sample, seen.data());
  launch(workspace, assign_digits, {Alphabet::most_positions, Alphabet::symbols}, seen.data(),
         alphabet.data());
  return alphabet;
}

}  // namespace lexrow::cuda
