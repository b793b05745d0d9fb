// Plans the first sort from the repeats in a sample. If a word of a table of n is typically one of
// g that share some prefix, a sample of s words holds about g s^2 / 2n repeats of that prefix. With
// s a multiple of the root of n, the count measures g equally well at every size.
#include <bit>
#include <cmath>
#include <utility>

#include "cuda/launch.cuh"
#include "cuda/words/alphabet.cuh"
#include "cuda/words/context_model.cuh"
#include "cuda/words/pivot_code.hpp"
#include "cuda/words/survey.hpp"
#include "cuda/words/ties.hpp"
#include "cuda/words/tuning.hpp"

namespace lexrow::cuda {
namespace {

constexpr u32 repeats_per_word = tuning::sample_roots * tuning::sample_roots / 2;

// A trait is something that sampled words may share. Trait t below 8 is the key's top t + 1 bytes.
constexpr u32 incomplete_key = 8;
constexpr u32 whole_word = 9;
constexpr u32 traits = 10;

struct Repeats {
  u32 of[traits];
  Alphabet::Shape shape;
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

/// A block takes 32 sampled words, with a warp for each trait.
template <class Coder>
__global__ void count_repeats(Text text, WordSample sample, Coder coder, Atomic64* sets,
                              u32 capacity, Repeats* repeats) {
  const u32 i = thread_index();
  const u32 trait = threadIdx.y;
  const Alphabet::Shape shape = coder.shape();
  Atomic64* set = sets + trait * capacity;
  bool repeat = false;
  if (i < sample.count) {
    const jobs::Word word = text[sample[i]];
    if (trait == whole_word) {
      constexpr u64 most_hashed = 2 * tuning::dictionary_mean_size;
      repeat =
          seen_before(set, capacity, hash_word(text, {word.bytes, min(word.size, most_hashed)}));
    } else if (const u64 key = coder(text, word); trait == incomplete_key) {
      repeat = !is_complete(key) && seen_before(set, capacity, key);
    } else {
      repeat = seen_before(set, capacity, key * shape.spread() >> (56 - 8 * trait));
    }
  }
  const u32 in_warp = __popc(__ballot_sync(all_lanes, repeat));
  if (threadIdx.x == 0 && in_warp > 0) atomicAdd(&repeats->of[trait], in_warp);
  if (i == 0 && trait == 0) repeats->shape = shape;
}

/// The size of a typical group of words that share `bytes` bytes of the key, and that a longer
/// sort would either split or find to be equal.
double typical_group(const Repeats& repeats, u32 bytes) {
  return (1.0 * repeats.of[bytes - 1] - repeats.of[incomplete_key]) / repeats_per_word;
}

/// Waits for the stream.
template <class Coder>
Repeats find_repeats(const Text& text, const WordSample& sample, const Coder& coder,
                     const Workspace& workspace) {
  const u32 capacity = std::bit_ceil(2 * sample.count);
  const auto sets = workspace.take_zeroed<Atomic64>(traits * capacity);
  const auto repeats = workspace.take_zeroed<Repeats>(1);
  launch(workspace, count_repeats<Coder>,
         {divide_up(sample.count, warp_size), dim3(warp_size, traits)}, text, sample, coder,
         sets.data(), capacity, repeats.data());
  return workspace.fetch(repeats.data());
}

void plan_first_sort(Plan& plan, const Repeats& repeats) {
  const u32 key_bits = std::bit_width(repeats.shape.largest_key);
  u32 bytes = divide_up(least_sorted_bits, 8);
  while (bytes < 8 && typical_group(repeats, bytes) > tuning::typical_group) ++bytes;

  plan.positions = repeats.shape.positions;
  if (8 * bytes >= key_bits) {
    plan.fits_32_bits = key_bits <= 32;
    plan.sorted_bits = {0, key_bits};
  } else if (key_bits <= 32) {
    plan.fits_32_bits = true;
    plan.scale = (~u32{0} / repeats.shape.largest_key - 1) | 1;
    plan.sorted_bits = {32 - 8 * bytes, 32};
  } else {
    // Half a key is cheaper to move, unless the other half would have settled many ties.
    plan.fits_32_bits = plan.top_half =
        bytes <= 4 && typical_group(repeats, 4) < tuning::half_key_group;
    plan.scale = repeats.shape.spread();
    if (plan.top_half) plan.positions = repeats.shape.top_half_positions;
    const u32 width = plan.top_half ? 32 : 64;
    plan.sorted_bits = {width - 8 * bytes, width};
  }

  const u32 passes = divide_up(plan.sorted_bits.end - plan.sorted_bits.begin, 8);
  const double typical_tie = 1 + 1.0 * repeats.of[incomplete_key] / repeats_per_word;
  plan.cost = passes * (plan.fits_32_bits ? tuning::half_key_pass : 1) +
              tuning::tie_passes * std::log2(typical_tie) +
              (plan.model ? tuning::coding_passes : 0);
}

bool dictionary_pays(const Text& text, const WordSample& sample, const Plan& plan,
                     const Repeats& repeats) {
  const u32 count = sample.words.count;
  const u64 mean_size =
      text.table.fixed_width() ? text.table.width : (text.end - text.begin) / text.table.count;
  const u64 copies = repeats.of[whole_word] / repeats_per_word;
  const bool keys_suffice = plan.fits_32_bits && repeats.of[incomplete_key] == 0;
  const bool mostly_repeats = 2 * repeats.of[whole_word] > sample.count;
  return (count >= tuning::dictionary_least_words || mostly_repeats) && !keys_suffice &&
         mean_size <= tuning::dictionary_mean_size &&
         text.longest <= tuning::dictionary_longest_word &&
         copies >= tuning::dictionary_least_repeats &&
         count / copies <= tuning::dictionary_most_entries;
}

bool model_may_pay(const WordSample& sample, const Plan& plan, const Repeats& repeats) {
  constexpr double least_cost = tuning::coding_passes + 3;  // With three passes and no ties.
  return plan.cost > least_cost + tuning::learning_pairs / sample.words.count &&
         repeats.of[incomplete_key] <= tuning::most_tied_for_model * sample.count;
}

WordSample sample_of(const WordList& words) {
  return {words, static_cast<u32>(tuning::sample_roots * std::sqrt(words.count))};
}

}  // namespace

Plan plan_whole_keys(const Text& text, const WordList& words, const Workspace& workspace) {
  return {.alphabet = guess_alphabet(text, sample_of(words), workspace),
          .positions = Alphabet::most_positions,
          .sorted_bits = {0, 64}};
}

Plan survey(const Text& text, const WordList& words, const Workspace& workspace) {
  const WordSample sample = sample_of(words);
  Plan plan{.alphabet = guess_alphabet(text, sample, workspace)};
  const Repeats found = find_repeats(text, sample, AlphabetCoder{plan.alphabet.data()}, workspace);
  plan_first_sort(plan, found);
  plan.keys_all_tie = found.of[incomplete_key] == sample.count - 1;
  plan.try_dictionary = dictionary_pays(text, sample, plan, found);
  plan.try_model = model_may_pay(sample, plan, found);
  return plan;
}

Plan try_context_model(Plan plan, const Text& text, const WordList& words,
                       const Workspace& workspace) {
  Plan modelled{.model = learn_context_model(text, words, workspace)};
  const ArithmeticCoder coder{modelled.model.shares.data(), modelled.model.context_bits};
  plan_first_sort(modelled, find_repeats(text, sample_of(words), coder, workspace));
  return std::move(modelled.cost < plan.cost ? modelled : plan);
}

}  // namespace lexrow::cuda
