// Plans the first sort from the repeats in a sample. If a word of a table of n is typically one of
// g that share some prefix, a sample of s words holds about g s^2 / 2n repeats of that prefix. With
// s a multiple of the root of n, the count measures g equally well at every size.
#include <bit>
#include <cmath>

#include "cuda/launch.cuh"
#include "cuda/tuning.hpp"
#include "cuda/words/alphabet.cuh"
#include "cuda/words/pivot_code.hpp"
#include "cuda/words/survey.hpp"
#include "cuda/words/ties.hpp"

namespace lexrow::cuda {
namespace {

constexpr u32 sample_roots = 4;
constexpr u32 repeats_per_word = sample_roots * sample_roots / 2;

// A trait is something that sampled words may share. Trait t below 8 is the key's top t + 1 bytes.
constexpr u32 incomplete_key = 8;
constexpr u32 whole_word = 9;
constexpr u32 traits = 10;

struct Findings {
  u32 repeats[traits];
  Alphabet::Shape shape;
};

/// Adds the value to an open-addressed set, and says whether it was there before.
__device__ bool seen_before(Atomic64* set, u32 capacity, u64 value) {
  const u64 entry = mix(value) | 1;
  for (u32 slot = entry >> 32;; ++slot) {
    Atomic64* at = &set[slot & (capacity - 1)];
    u64 found = *at;
    if (found == 0) found = atomicCAS(at, 0, entry);
    if (found == 0 || found == entry) return found == entry;
  }
}

/// A block takes 32 sampled words, with a warp for each trait.
__global__ void count_repeats(Text text, Sample sample, const Alphabet* alphabet, Atomic64* sets,
                              u32 capacity, Findings* findings) {
  const u32 i = thread_index();
  const u32 trait = threadIdx.y;
  const Alphabet::Shape shape = alphabet->shape;
  Atomic64* set = sets + trait * capacity;
  bool repeat = false;
  if (i < sample.count) {
    const core::Word word = text[sampled_word(sample, i)];
    if (trait == whole_word) {
      constexpr u64 most_hashed = 2 * tuning::dictionary_mean_size;
      repeat =
          seen_before(set, capacity, hash_word(text, {word.bytes, min(word.size, most_hashed)}));
    } else if (const u64 key = dense_key(text, word, *alphabet, shape.positions);
               trait == incomplete_key) {
      repeat = !is_complete(key) && seen_before(set, capacity, key);
    } else {
      repeat = seen_before(set, capacity, key * shape.spread() >> (56 - 8 * trait));
    }
  }
  const u32 repeats = __popc(__ballot_sync(all_lanes, repeat));
  if (threadIdx.x == 0 && repeats > 0) atomicAdd(&findings->repeats[trait], repeats);
  if (i == 0 && trait == 0) findings->shape = shape;
}

/// The size of a typical group of words that share `bytes` bytes of the key, and that a longer
/// sort would either split or find to be equal.
double typical_group(const Findings& findings, u32 bytes) {
  return (1.0 * findings.repeats[bytes - 1] - findings.repeats[incomplete_key]) / repeats_per_word;
}

void plan_first_sort(Plan& plan, const Findings& findings) {
  const u32 key_bits = std::bit_width(findings.shape.largest_key);
  u32 bytes = divide_up(least_sorted_bits, 8);
  while (bytes < 8 && typical_group(findings, bytes) > tuning::typical_group) ++bytes;

  plan.positions = findings.shape.positions;
  if (8 * bytes >= key_bits) {
    plan.fits_32_bits = key_bits <= 32;
    plan.sorted_bits = {0, key_bits};
  } else if (key_bits <= 32) {
    plan.fits_32_bits = true;
    plan.scale = (~u32{0} / findings.shape.largest_key - 1) | 1;
    plan.sorted_bits = {32 - 8 * bytes, 32};
  } else {
    // Half a key is cheaper to move, unless the other half would have settled many ties.
    plan.fits_32_bits = plan.top_half = bytes <= 4 && typical_group(findings, 4) < 0.3;
    plan.scale = findings.shape.spread();
    if (plan.top_half) plan.positions = findings.shape.top_half_positions;
    const u32 width = plan.top_half ? 32 : 64;
    plan.sorted_bits = {width - 8 * bytes, width};
  }
}

bool dictionary_pays(const Text& text, u32 count, const Plan& plan, const Findings& findings) {
  const u64 mean_size =
      text.table.fixed_width() ? text.table.width : (text.end - text.begin) / text.table.count;
  const u64 copies = findings.repeats[whole_word] / repeats_per_word;
  const bool keys_suffice = plan.fits_32_bits && findings.repeats[incomplete_key] == 0;
  return count >= tuning::dictionary_least_words && !keys_suffice &&
         mean_size <= tuning::dictionary_mean_size &&
         text.longest <= tuning::dictionary_longest_word &&
         copies >= tuning::dictionary_least_repeats &&
         count / copies <= tuning::dictionary_most_entries;
}

}  // namespace

Plan survey(const Text& text, const Selection& words, const Workspace& workspace) {
  const Sample sample{words, static_cast<u32>(sample_roots * std::sqrt(words.count))};
  Plan plan{.alphabet = guess_alphabet(text, sample, workspace)};

  const u32 capacity = std::bit_ceil(2 * sample.count);
  const auto sets = workspace.take_zeroed<Atomic64>(traits * capacity);
  const auto findings = workspace.take_zeroed<Findings>(1);
  launch(workspace, count_repeats, {divide_up(sample.count, warp_size), dim3(warp_size, traits)},
         text, sample, plan.alphabet.data(), sets.data(), capacity, findings.data());

  const Findings found = workspace.fetch(findings.data());
  plan_first_sort(plan, found);
  plan.keys_all_tie = found.repeats[incomplete_key] == sample.count - 1;
  plan.try_dictionary = dictionary_pays(text, words.count, plan, found);
  return plan;
}

}  // namespace lexrow::cuda
