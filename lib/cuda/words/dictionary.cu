#include <bit>
#include <utility>

#include "cuda/launch.cuh"
#include "cuda/words/dictionary.hpp"
#include "cuda/words/small_keys.hpp"
#include "cuda/words/tuning.hpp"
#include "cuda/words/vector.cuh"

namespace lexrow::cuda {
namespace {

struct DictionaryCounters {
  u32 entries;
  alignas(128) u32 gave_up;  // Every thread reads it, so it keeps clear of the atomics.
};

__device__ bool same_word(const Text& text, jobs::Word a, jobs::Word b) {
  bool same = a.size == b.size;
  for (u64 at = 0; same && at < a.size; at += vector_size) {
    same = load_in_step(text, a, at) == load_in_step(text, b, at);
  }
  return same;
}

/// A slot holds 1 more than the number of the first word that claimed it.
__global__ void insert_words(Text text, WordList words_to_sort, u32* slots, u32 capacity,
                             u32* entries, DictionaryCounters* counters, u32* keys) {
  const u64 i = thread_index();
  if (i >= words_to_sort.count || counters->gave_up != 0) return;
  const u32 number = words_to_sort[i];
  const jobs::Word word = text[number];
  const u32 home = hash_word(text, word);
  for (u32 probe = 0; probe < tuning::dictionary_most_probes; ++probe) {
    const u32 slot = (home + probe) & (capacity - 1);
    u32 holder = slots[slot];
    if (holder == 0) holder = atomicCAS(&slots[slot], 0, number + 1);
    if (holder == 0) {
      const u32 entry = atomicAdd(&counters->entries, 1);
      if (entry >= capacity / 2) break;
      entries[entry] = number;
    } else if (!same_word(text, word, text[holder - 1])) {
      continue;
    }
    keys[i] = slot;
    return;
  }
  counters->gave_up = 1;
}

}  // namespace

std::optional<Dictionary> build_dictionary(const Text& text, const WordList& words,
                                           const Workspace& workspace) {
  constexpr u32 capacity = 2 * tuning::dictionary_most_entries;
  Dictionary dictionary{.slots = workspace.take_zeroed<u32>(capacity),
                        .entries = workspace.take<u32>(capacity / 2),
                        .keys = workspace.take<u32>(words.count)};
  const auto counters = workspace.take_zeroed<DictionaryCounters>(1);
  launch(workspace, insert_words, grid_for(words.count), text, words, dictionary.slots.data(),
         capacity, dictionary.entries.data(), counters.data(), dictionary.keys.data());

  const DictionaryCounters found = workspace.fetch(counters.data());
  if (found.gave_up != 0) return std::nullopt;
  dictionary.entry_count = found.entries;
  return dictionary;
}

void sort_by_rank(Dictionary dictionary, const WordList& words, const u32* sorted_entries,
                  u32* order, const Workspace& workspace) {
  u32* slots = dictionary.slots.data();
  u32* keys = dictionary.keys.data();
  // Without a list, a `WordList` is its own inverse.
  for_each(workspace, dictionary.entry_count,
           [=] __device__(u64 rank) { slots[keys[words[sorted_entries[rank]]]] = rank; });
  SmallKeys<u32> pairs(std::move(dictionary.keys), std::bit_width(dictionary.entry_count), order,
                       workspace);
  u32* pointers = pairs.pointers();
  for_each(workspace, words.count, [=] __device__(u64 i) {
    keys[i] = __ldg(&slots[keys[i]]);
    pointers[i] = words[i];
  });
  std::move(pairs).sort(workspace);
}

}  // namespace lexrow::cuda
