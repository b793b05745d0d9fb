#include "cuda/launch.cuh"
#include "cuda/words/match.cuh"
#include "cuda/words/presorted.hpp"
#include "cuda/words/tuning.hpp"

namespace lexrow::cuda {
namespace {

constexpr u32 threads = 256;

/// Compares each of the first `count` words with the one before it. Warps stay together, since
/// their lanes share the long comparisons.
///
/// The first word has to be below the last. Prefix doubling reads a table of equal words faster.
__global__ void find_fall(Text text, WordList words, u32 count, u32* order, u32* found) {
  u32 step = 0;
  for (u64 i = thread_index(); i - threadIdx.x < count; i += u64{gridDim.x} * blockDim.x) {
    if (step++ % 16 == 0 && __syncthreads_or(threadIdx.x == 0 && __ldcv(found) != 0)) return;
    const u32 place = min(i, u64{count} - 1);
    const jobs::Word before = text[words[place == 0 ? 0 : place - 1]];
    const jobs::Word word = text[words[place == 0 ? words.count - 1 : place]];
    const u64 shared = min(before.size, word.size);
    const u64 match = match_length(text, before.bytes, word.bytes, i < count ? shared : 0);
    if (i >= count) continue;
    const bool rises = match < shared ? before.bytes[match] < word.bytes[match]
                                      : before.size + (place == 0 ? 1 : 0) <= word.size;
    if (!rises) *found = 1;
    order[place] = words[place];
  }
}

}  // namespace

bool order_as_it_stands(const Text& text, const WordList& words, u32* order,
                        const Workspace& workspace) {
  if (words.count < tuning::presorted_least_words) return false;
  const auto found = workspace.take_zeroed<u32>(1);
  // A few words go first. After a fall there, as in most tables, the blocks just leave.
  constexpr u32 opening = 5;
  launch(workspace, find_fall, {1, warp_size}, text, words, opening, order, found.data());
  launch(workspace, find_fall, {tuning::presorted_blocks, threads}, text, words, words.count, order,
         found.data());
  return workspace.fetch(found.data()) == 0;
}

}  // namespace lexrow::cuda
