// For tables that repeat a few words many times, as natural text does: hash every word, sort only
// the distinct ones, and then sort the table by rank, which takes a few narrow radix passes.
#pragma once

#include <optional>

#include "cuda/words/text.hpp"
#include "cuda/workspace.hpp"

namespace lexrow::cuda {

struct Dictionary {
  Buffer<u32> slots;    ///< The hash table.
  Buffer<u32> entries;  ///< One copy of each distinct word.
  u32 entry_count = 0;
  Buffer<u32> keys;  ///< The slot of each word.

  [[nodiscard]] WordList distinct() const { return {.count = entry_count, .list = entries.data()}; }
};

/// Gives up early if there are too many distinct words. `words` has no list. Waits for the stream.
std::optional<Dictionary> build_dictionary(const Text& text, const WordList& words,
                                           const Workspace& workspace);

void sort_by_rank(Dictionary dictionary, const WordList& words, const u32* sorted_entries,
                  u32* order, const Workspace& workspace);

}  // namespace lexrow::cuda
