// Cuts a row job in host memory into blocks of whole rows, which sort independently.
#pragma once

#include <vector>

#include "core/row_job.hpp"

namespace lexrow::core {

struct RowBlock {
  u64 first = 0;
  u64 rows = 0;
  u64 footprint = 0;  ///< The device memory that sorting it takes, at most.
};

/// A block's footprint is above `target` only if it is a single row. A row whose footprint is above
/// `alone_above` gets a block to itself.
std::vector<RowBlock> plan_blocks(const RowJob& job, u64 target, u64 alone_above = ~u64{0});

RowJob slice(RowJob job, const RowBlock& block);

/// The values that the job's rows hold.
u64 value_count(const RowJob& job);

}  // namespace lexrow::core
