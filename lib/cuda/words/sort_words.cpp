// An MSD radix sort that moves only pairs of a key and a word's number. Words are read where they
// lie, and move at most once, at the end.
#include "cuda/words/sort_words.hpp"

#include <limits>
#include <utility>

#include <lexrow/error.hpp>

#include "cuda/offsets.hpp"
#include "cuda/words/dictionary.hpp"
#include "cuda/words/few_pairs.hpp"
#include "cuda/words/first_sort.hpp"
#include "cuda/words/outputs.hpp"

namespace lexrow::cuda {
namespace {

/// Returns the number of rounds.
unsigned resolve_ties(const Text& text, LargeTies ties, u32* order, const Workspace& workspace) {
  unsigned rounds = 0;
  for (u32 window = tuning::first_window; ties.count > 0; window = PivotCode::next_window(window)) {
    ties = split_large_ties(text, ties, window, order, workspace);
    ++rounds;
  }
  return rounds;
}

// NOLINTNEXTLINE(misc-no-recursion): once, for the distinct words.
unsigned argsort(const Text& text, const Selection& words, u32* order, const Workspace& workspace) {
  if (words.count <= tuning::few_pairs) {
    return resolve_ties(text, sort_by_first_bytes(text, words, order, workspace), order, workspace);
  }
  const Plan plan = survey(text, words, workspace);
  if (plan.keys_all_tie)
    return resolve_ties(text, tie_all(words, order, workspace), order, workspace);
  if (plan.try_dictionary && words.list == nullptr) {
    if (auto dictionary = build_dictionary(text, words, workspace)) {
      const auto sorted_entries = workspace.take<u32>(dictionary->entry_count);
      const unsigned rounds =
          argsort(text, dictionary->distinct(), sorted_entries.data(), workspace);
      sort_by_rank(std::move(*dictionary), words, sorted_entries.data(), order, workspace);
      return rounds;
    }
  }
  return resolve_ties(text, sort_by_dense_keys(text, words, plan, order, workspace), order,
                      workspace);
}

Text checked_text(const core::Table& table, const Workspace& workspace) {
  if (table.layout == core::Table::Layout::indirect) {
    check_at_most(table.offsets, table.count, table.offset_limit, workspace);
  }
  if (table.fixed_width()) return {table, table.bytes, table.bytes + table.extent(), table.width};

  const OffsetRange range = check_rising(table.offsets, table.count, table.terminator_size,
                                         table.offset_limit, workspace);
  return {table, table.bytes + range.first, table.bytes + range.last,
          range.largest_gap - table.terminator_size};
}

}  // namespace

core::WordResult sort_words(const core::WordJob& job, const Workspace& workspace) {
  if (job.table.count > std::numeric_limits<u32>::max()) {
    throw Error(ErrorCode::out_of_memory, "one GPU sorts fewer than 2^32 words at a time");
  }
  const Text text = checked_text(job.table, workspace);
  const Selection words{.count = static_cast<u32>(job.table.count), .backwards = job.descending};

  const bool directly = job.order && job.order.width == sizeof(u32) && !job.descending;
  const auto own_order = workspace.take<u32>(directly ? 0 : words.count);
  u32* order = directly ? reinterpret_cast<u32*>(job.order.data) : own_order.data();
  core::WordResult result{.rounds = argsort(text, words, order, workspace)};

  const Ranking ranking{order, words.count, job.descending};
  if (job.order) {
    if (!directly) write_order(ranking, job.order, workspace);
  } else if (job.sorted != nullptr) {
    gather_words(text, ranking, job.sorted, workspace);
  } else if (job.counts) {
    result.distinct = write_distinct(text, ranking, job.first, job.counts, workspace);
  } else {
    permute_offsets(ranking, job.table.offsets, workspace);
  }
  return result;
}

}  // namespace lexrow::cuda
