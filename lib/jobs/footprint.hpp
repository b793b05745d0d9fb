// The device memory that a job in host memory takes, and blocks of its rows that take less.
#pragma once

#include <vector>

#include "jobs/job.hpp"

namespace lexrow::jobs {

/// What any job takes besides its footprint.
constexpr u64 fixed_footprint = 16 << 10;

/// The copies of the job's arrays, and its scratch.
u64 footprint(Job& job);

struct RowBlock {
  u64 first = 0;
  u64 rows = 0;
  u64 footprint = 0;
};

/// A block's footprint is above `target` only if it is a single row.
std::vector<RowBlock> plan_blocks(const Job& job, u64 target);

}  // namespace lexrow::jobs
