#include "cuda/words/argsort.hpp"

#include <utility>

#include "cuda/words/dictionary.hpp"
#include "cuda/words/few_pairs.hpp"
#include "cuda/words/msd_radix.hpp"

namespace lexrow::cuda {
namespace {

/// Whether the words are short enough, and many enough, for a plain radix sort of integers.
bool are_short(const Text& text, const WordList& words) {
  return text.table.fixed_width() && text.table.width <= tuning::longest_integer_word &&
         words.count > tuning::least_short_per_byte * text.table.width;
}

/// Whether that sort costs less than the plan's passes, its ties and the settling of its groups.
bool integers_beat(const Plan& plan, const Text& text) {
  const double pass = text.table.width <= sizeof(u32) ? tuning::half_key_pass : 1;
  return text.table.width * pass < plan.cost + tuning::settling_passes;
}

}  // namespace

// NOLINTNEXTLINE(misc-no-recursion): once, for the distinct words.
Course argsort(const Text& text, const WordList& words, u32* order, const Workspace& workspace) {
  const auto finish = [&](FirstSort first_sort, LargeTies ties) {
    return Course{first_sort, double_prefixes(text, std::move(ties), order, workspace)};
  };
  const auto sort_as_integers = [&] {
    radix_sort_short_words(text, words, order, workspace);
    return Course{FirstSort::short_words, 0};
  };
  // No plan can beat two passes.
  if (are_short(text, words) &&
      (words.count <= tuning::most_unsurveyed_short || text.table.width <= 2)) {
    return sort_as_integers();
  }
  if (words.count <= tuning::most_unpacked) {
    return finish(FirstSort::blocks, block_sort_first_chunks(text, words, order, workspace));
  }
  if (words.count <= tuning::most_unsurveyed) {
    Plan plan = plan_whole_keys(text, words, workspace);
    return finish(FirstSort::partition,
                  radix_sort_first_chunks(text, words, std::move(plan), order, workspace));
  }

  Plan plan = survey(text, words, workspace);
  if (are_short(text, words) && integers_beat(plan, text)) return sort_as_integers();
  if (plan.keys_all_tie) return finish(FirstSort::skipped, tie_all(words, order, workspace));

  const bool try_dictionary = plan.try_dictionary && words.list == nullptr;
  if (auto dictionary = try_dictionary ? build_dictionary(text, words, workspace) : std::nullopt) {
    const auto sorted_entries = workspace.take<u32>(dictionary->entry_count);
    const Course course = argsort(text, dictionary->distinct(), sorted_entries.data(), workspace);
    sort_by_rank(std::move(*dictionary), words, sorted_entries.data(), order, workspace);
    return {FirstSort::dictionary, course.rounds};
  }

  if (plan.try_model) plan = try_context_model(std::move(plan), text, words, workspace);
  const FirstSort first_sort = try_dictionary ? FirstSort::radix_after_dictionary
                               : plan.model   ? FirstSort::modelled_radix
                                              : FirstSort::radix;
  return finish(first_sort,
                radix_sort_first_chunks(text, words, std::move(plan), order, workspace));
}

}  // namespace lexrow::cuda
