#pragma once

#include <functional>
#include <span>
#include <vector>

#include "runs/batch.hpp"

namespace lexrow::runs {

/// A line of one of several batches.
struct Place {
  u32 batch;
  u32 line;
};

/// What becomes of lines with equal codes. Those of an earlier input count as earlier.
enum class Ties {
  kept,
  first_only,
  summed,  ///< The first, with the counts of all. No input may have ties of its own.
};

struct MergeOptions {
  Format format;
  Ties ties = Ties::kept;
  bool known_sorted = true;
  u64 memory = 0;
};

/// Takes the next lines of a merge, and returns whether it wants more.
using Consumer = std::function<bool(std::span<const Batch* const>, std::span<const Place>)>;

/// How many inputs `memory` can merge at once, if a line takes up to `largest_line` bytes.
u64 widest_merge(u64 memory, u64 largest_line);

void merge(std::vector<Input> inputs, const MergeOptions& options, base::ThreadPool& pool,
           const Consumer& consume);

}  // namespace lexrow::runs
