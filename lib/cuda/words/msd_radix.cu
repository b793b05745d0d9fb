#include <utility>

#include "cuda/launch.cuh"
#include "cuda/words/alphabet.cuh"
#include "cuda/words/context_model.cuh"
#include "cuda/words/msd_radix.hpp"

namespace lexrow::cuda {
namespace {

template <class Key, class Coder>
__global__ void pack_first_chunks(Text text, WordList words_to_sort, Coder coder, u64 scale,
                                  bool top_half, Key* keys, u32* words) {
  const u64 i = thread_index();
  if (i >= words_to_sort.count) return;
  const u32 word = words_to_sort[i];
  const u64 key = coder(text, text[word]) * scale;
  keys[i] = top_half ? key >> 33 << 1 : key;  // Half a key is never complete.
  words[i] = word;
}

template <class Key>
LargeTies pack_and_sort(const Text& text, const WordList& words, Plan plan, u32* order,
                        const Workspace& workspace) {
  KeyPointerPairs<Key> pairs(words.count, workspace);
  const auto pack = [&]<class Coder>(const Coder& coder) {
    launch(workspace, pack_first_chunks<Key, Coder>, grid_for(words.count), text, words, coder,
           plan.scale, plan.top_half, pairs.keys.data(), pairs.words.data());
  };
  if (plan.model) {
    // Half a key has no room for a finer range.
    pack(ArithmeticCoder{plan.model.shares.data(), plan.model.context_bits,
                         plan.top_half ? u64{1} << 32 : 0});
    plan.model = {};  // The sort can use its scratch.
  } else {
    pack(AlphabetCoder{plan.alphabet.data(), plan.positions});
  }
  const u32 first_sorted_bit = sort_pairs(pairs, plan.sorted_bits, workspace);
  return settle_groups(text, pairs, first_sorted_bit, {}, order, workspace);
}

template <class Key>
void sort_as_integers(const Text& text, const WordList& words, u32* order,
                      const Workspace& workspace) {
  KeyPointerPairs<Key> pairs(words.count, workspace);
  const BitRange bits{0, static_cast<u32>(8 * text.table.width)};
  Key* const keys = pairs.keys.data();
  u32* const pointers = unsorted_words(pairs, bits, order);
  for_each(workspace, words.count, [=] __device__(u64 i) {
    const u8* bytes = text[words[i]].bytes;
    Key key = 0;
#pragma unroll
    for (u32 at = 0; at < sizeof(Key); ++at) {
      if (8 * at < bits.end) key = key << 8 | __ldg(bytes + at);
    }
    keys[i] = key;
    pointers[i] = words[i];
  });
  sort_into_order(std::move(pairs), bits, order, workspace);
}

}  // namespace

LargeTies tie_all(const WordList& words, u32* order, const Workspace& workspace) {
  LargeTies ties{workspace.take<LargeTie>(1), 1, words.count};
  for_each(workspace, words.count, [=, tie = ties.list.data()] __device__(u64 i) {
    order[i] = words[i];
    if (i == 0) *tie = {.size = words.count, .pivot = words.count / 2};
  });
  return ties;
}

void radix_sort_short_words(const Text& text, const WordList& words, u32* order,
                            const Workspace& workspace) {
  const u64 width = text.table.width;
  const auto sort = width <= 2   ? sort_as_integers<u16>
                    : width <= 4 ? sort_as_integers<u32>
                                 : sort_as_integers<u64>;
  sort(text, words, order, workspace);
}

LargeTies radix_sort_first_chunks(const Text& text, const WordList& words, Plan plan, u32* order,
                                  const Workspace& workspace) {
  return plan.fits_32_bits ? pack_and_sort<u32>(text, words, std::move(plan), order, workspace)
                           : pack_and_sort<u64>(text, words, std::move(plan), order, workspace);
}

}  // namespace lexrow::cuda
