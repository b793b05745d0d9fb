#pragma once

#include "cpu/workspace.hpp"
#include "jobs/word_job.hpp"

namespace lexrow::cpu {

/// The result of sorting a table, with an entry for each place in sorted order.
struct Order {
  jobs::Indices indices;
  u8* repeats = nullptr;  ///< Optional: 1 where the word equals the one before, and otherwise 0.
  /// If not 0, only this many words are sorted. `indices` comes in listing them, in rising order.
  u64 listed = 0;
};

/// Returns the rounds that the most persistent tie took.
unsigned find_order(const jobs::Table& table, bool descending, const Order& order,
                    const HostWorkspace& workspace);

}  // namespace lexrow::cpu
