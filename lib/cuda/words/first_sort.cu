#include "cuda/launch.cuh"
#include "cuda/words/alphabet.cuh"
#include "cuda/words/first_sort.hpp"

namespace lexrow::cuda {
namespace {

template <class Key>
__global__ void pack_dense_keys(Text text, Selection selection, const Alphabet* alphabet,
                                u32 positions, u64 scale, bool top_half, Key* keys, u32* words) {
  const u64 i = thread_index();
  if (i >= selection.count) return;
  const u32 word = selection[i];
  const u64 key = dense_key(text, text[word], *alphabet, positions) * scale;
  keys[i] = top_half ? key >> 33 << 1 : key;  // Half a key is never complete.
  words[i] = word;
}

template <class Key>
LargeTies pack_and_sort(const Text& text, const Selection& words, const Plan& plan, u32* order,
                        const Workspace& workspace) {
  Pairs<Key> pairs(words.count, workspace);
  launch(workspace, pack_dense_keys<Key>, grid_for(words.count), text, words, plan.alphabet.data(),
         plan.positions, plan.scale, plan.top_half, pairs.keys.data(), pairs.words.data());
  sort_pairs(pairs, plan.sorted_bits, workspace);
  return settle_groups(text, pairs, plan.sorted_bits.begin, {}, order, workspace);
}

}  // namespace

LargeTies tie_all(const Selection& words, u32* order, const Workspace& workspace) {
  LargeTies ties{workspace.take<LargeTie>(1), 1, words.count};
  for_each(workspace, words.count, [=, tie = ties.list.data()] __device__(u64 i) {
    order[i] = words[i];
    if (i == 0) *tie = {.size = words.count};
  });
  return ties;
}

LargeTies sort_by_dense_keys(const Text& text, const Selection& words, const Plan& plan, u32* order,
                             const Workspace& workspace) {
  return plan.fits_32_bits ? pack_and_sort<u32>(text, words, plan, order, workspace)
                           : pack_and_sort<u64>(text, words, plan, order, workspace);
}

}  // namespace lexrow::cuda
