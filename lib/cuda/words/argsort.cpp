#include "cuda/words/argsort.hpp"

#include <utility>

#include "cuda/words/dictionary.hpp"
#include "cuda/words/few_pairs.hpp"
#include "cuda/words/msd_radix.hpp"
#include "cuda/words/presorted.hpp"
#include "cuda/words/short_words.hpp"

namespace lexrow::cuda {

// NOLINTNEXTLINE(misc-no-recursion): once, for the distinct words.
Course argsort(const Text& text, const WordList& words, u32* order, const Workspace& workspace) {
  const auto finish = [&](Route route, LargeTies ties, Buffer<Mark> marks = {}) {
    return Course{route, double_prefixes(text, words, std::move(ties), order, workspace),
                  std::move(marks)};
  };
  const auto sort_as_integers = [&] {
    radix_sort_short_words(text, words, order, workspace);
    return Course{Route::short_words};
  };
  if (order_as_it_stands(text, words, order, workspace)) return {Route::skipped};
  if (are_short(text, words)) return sort_as_integers();
  if (words.count <= tuning::most_unpacked) {
    return finish(Route::few_words, block_sort_first_chunks(text, words, order, workspace));
  }

  const Survey found = survey(text, words, workspace);
  if (are_short(text, words, found)) return sort_as_integers();
  if (found.keys_all_tie) return finish(Route::skipped, tie_all(words, order, workspace));
  if (auto dictionary =
          found.try_dictionary ? build_dictionary(text, words, workspace) : std::nullopt) {
    const auto sorted = workspace.take<u32>(dictionary->entry_count);
    const unsigned rounds = argsort(text, dictionary->distinct(), sorted.data(), workspace).rounds;
    sort_by_rank(std::move(*dictionary), words, sorted.data(), order, workspace);
    return {Route::dictionary, rounds};
  }

  const bool small = has_small_keys(found);
  Buffer<Mark> marks =
      (small ? radix_sort_first_keys : sort_first_keys)(text, words, found, order, workspace);
  LargeTies ties = settle_ties(text, marks.data(), words.count, nullptr, {}, order, workspace);
  return finish(small ? Route::short_words : Route::msd, std::move(ties), std::move(marks));
}

}  // namespace lexrow::cuda
