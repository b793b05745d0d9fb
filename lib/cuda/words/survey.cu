// Plans the first sort from the repeats in a sample. If a word of a table of n is typically one of
// g that share some prefix, a sample of s words holds about g s^2 / 2n repeats of that prefix. With
// s a multiple of the root of n, the count measures g equally well at every size.
#include <bit>
#include <cmath>

#include "cuda/launch.cuh"
#include "cuda/words/alphabet.cuh"
#include "cuda/words/pivot_code.hpp"
#include "cuda/words/survey.hpp"
#include "cuda/words/tuning.hpp"

namespace lexrow::cuda {
namespace {

constexpr u32 repeats_per_word = tuning::sample_roots * tuning::sample_roots / 2;

// A trait is something that sampled words may share. The first are the incomplete keys of each
// alphabet.
constexpr u32 widths = most_parts - fewest_parts + 1;
constexpr u32 whole_word = widths;
constexpr u32 traits = widths + 1;

struct Repeats {
  u32 of[traits];
  Alphabet::Shape shapes[widths];
};

/// Adds the value to an open-addressed set, and says whether it was there before.
__device__ bool seen_before(Atomic64* set, u32 capacity, u64 value) {
  const u64 entry = base::mix(value) | 1;
  for (u32 slot = entry >> 32;; ++slot) {
    Atomic64* at = &set[slot & (capacity - 1)];
    u64 found = *at;
    if (found == 0) found = atomicCAS(at, 0, entry);
    if (found == 0 || found == entry) return found == entry;
  }
}

/// Nothing if the key is complete.
template <int Parts>
__device__ u64 hash_incomplete_key(const Text& text, u32 word, const Alphabet* alphabets,
                                   const Pointers& pointers) {
  const auto item = FirstKeys<Parts>{text, pointers, alphabets[most_parts - Parts]}(word);
  const u64 bottom = pointers.detach(item.bottom());
  return is_complete(bottom) ? 0 : base::mix(base::mix(u128{item.number()} >> 64) + bottom) | 1;
}

/// A block takes 32 sampled words, with a warp for each trait.
__global__ void count_repeats(Text text, WordSample sample, const Alphabet* alphabets,
                              Pointers pointers, Atomic64* sets, u32 capacity, Repeats* repeats) {
  const u32 i = thread_index();
  const u32 trait = threadIdx.y;
  u64 hash = 0;
  if (i < sample.count) {
    const u32 number = sample[i];
    const jobs::Word word = text[number];
    constexpr u64 most_hashed = 2 * tuning::dictionary_mean_size;
    hash = trait == 0   ? hash_incomplete_key<4>(text, number, alphabets, pointers)
           : trait == 1 ? hash_incomplete_key<3>(text, number, alphabets, pointers)
           : trait == 2 ? hash_incomplete_key<2>(text, number, alphabets, pointers)
                        : hash_word(text, {word.bytes, min(word.size, most_hashed)}) | 1;
  }
  const bool repeat = hash != 0 && seen_before(sets + trait * capacity, capacity, hash);
  const u32 in_warp = __popc(__ballot_sync(all_lanes, repeat));
  if (threadIdx.x == 0 && in_warp > 0) atomicAdd(&repeats->of[trait], in_warp);
  if (blockIdx.x == 0 && trait < widths) {
    copy_together(&repeats->shapes[trait], &alphabets[trait].shape, sizeof(Alphabet::Shape));
  }
}

/// Waits for the stream.
Repeats find_repeats(const Text& text, const WordSample& sample, const Alphabet* alphabets,
                     const Workspace& workspace) {
  const u32 capacity = std::bit_ceil(2 * sample.count);
  const auto sets = workspace.take_zeroed<Atomic64>(traits * capacity);
  const auto repeats = workspace.take_zeroed<Repeats>(1);
  launch(workspace, count_repeats, {divide_up(sample.count, warp_size), dim3(warp_size, traits)},
         text, sample, alphabets, Pointers(text, sample.words), sets.data(), capacity,
         repeats.data());
  return workspace.fetch(repeats.data());
}

u32 narrowest_parts(const Repeats& repeats) {
  u32 parts = fewest_parts;
  while (repeats.of[most_parts - parts] >= repeats.of[0] + tuning::repeats_for_wider_item) ++parts;
  return parts;
}

bool dictionary_pays(const Text& text, const WordSample& sample, const Repeats& repeats) {
  const u32 count = sample.words.count;
  const u64 mean_size =
      text.table.fixed_width() ? text.table.width : (text.end - text.begin) / text.table.count;
  const u64 copies = repeats.of[whole_word] / repeats_per_word;
  const bool keys_suffice = repeats.of[widths - 1] == 0;
  const bool mostly_repeats = 2 * repeats.of[whole_word] > sample.count;
  return count >= tuning::dictionary_least_words && mostly_repeats && !keys_suffice &&
         mean_size <= tuning::dictionary_mean_size &&
         text.longest <= tuning::dictionary_longest_word &&
         copies >= tuning::dictionary_least_repeats &&
         count / copies <= tuning::dictionary_most_entries;
}

}  // namespace

Survey survey(const Text& text, const WordList& words, const Workspace& workspace) {
  const auto sample_of = [&](u32 roots) {
    return WordSample{words, static_cast<u32>(roots * std::sqrt(words.count))};
  };
  const bool small = words.count <= tuning::most_unsurveyed;
  Survey found{
      guess_alphabets(text, sample_of(tuning::alphabet_roots), small ? 1 : widths, workspace)};
  if (small) return found;

  const WordSample sample = sample_of(tuning::sample_roots);
  const Repeats repeats = find_repeats(text, sample, found.alphabets.data(), workspace);
  found.parts = narrowest_parts(repeats);
  found.shape = repeats.shapes[most_parts - found.parts];
  found.keys_all_tie = repeats.of[0] == sample.count - 1;
  found.try_dictionary = dictionary_pays(text, sample, repeats);
  return found;
}

}  // namespace lexrow::cuda
