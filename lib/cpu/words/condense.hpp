// Counting the words of a text is mostly meeting the same few again. A cache of recent words folds
// those repeats, so that only the rest has to be sorted.
#pragma once

#include "cpu/workspace.hpp"
#include "jobs/word_job.hpp"

namespace lexrow::cpu {

/// Words that stand for the whole table. Equal ones may still be among them.
struct Condensed {
  u64 count = 0;
  base::Buffer<u32> indices;  ///< Rising. Each distinct word's first index is one of them.
  base::Buffer<u32> weights;  ///< At each of those indices, the number of words that it stands for.
  base::Buffer<u32> stand_ins;  ///< Optional: for each word, the index that stands for it.
};

/// Goes by a trial on a stretch of the table.
bool worth_condensing(const jobs::Table& table, const HostWorkspace& workspace);

Condensed condense(const jobs::Table& table, bool with_stand_ins, const HostWorkspace& workspace);

}  // namespace lexrow::cpu
