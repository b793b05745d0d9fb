#include "cpu/rows/plan.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "base/partition_point.hpp"
#include "cpu/rows/tuning.hpp"
#include "jobs/number_keys.hpp"

namespace lexrow::cpu::rows {
namespace {

u32 item_bytes(const jobs::RowJob& job, u64 longest) {
  const u32 key_bytes = jobs::size_of(job.type);
  if (!job.order) return std::max(key_bytes, 4U);
  if (key_bytes == 8) return longest <= longest_squeezed_row_of_8_bytes ? 4 : 8;
  if (key_bytes == 4) return longest <= longest_squeezed_row_of_4_bytes ? 4 : 8;
  return longest <= u64{1} << (31 - 8 * key_bytes) ? 4 : 8;
}

bool suits_network(const jobs::RowJob& job, u32 item_bytes) {
  if (job.offsets) return false;
  if (job.columns <= longest_leaf) return true;
  return job.columns * item_bytes <= longest_batch_row_bytes &&
         job.kept > job.columns / selective_top_divisor;
}

}  // namespace

RowPlan make_plan(const jobs::RowJob& job, unsigned threads) {
  RowPlan plan;
  plan.values = job.values();
  plan.shared_length = std::clamp(plan.values / threads + 1, shortest_shared_row,
                                  job.order ? longest_argsort : longest_sort);
  for (u64 row = 0; row < (job.offsets ? job.rows : 1); ++row) {
    const u64 length = job.offsets ? job.offsets[row + 1] - job.offsets[row] : job.columns;
    plan.longest = std::max(plan.longest, length);
    if (length >= plan.shared_length) continue;
    plan.longest_unshared = std::max(plan.longest_unshared, length);
  }
  plan.item_bytes = item_bytes(job, plan.longest);
  plan.batch_columns = suits_network(job, plan.item_bytes) ? job.columns : 0;
  plan.packs_groups = job.order && !job.offsets && job.input_stride == job.columns &&
                      job.columns <= longest_row_packed_in_groups;
  plan.items_in_output = !job.order && job.ranks.empty() && job.kept == job.columns &&
                         plan.item_bytes == jobs::size_of(job.type) &&
                         reinterpret_cast<std::uintptr_t>(job.output) % plan.item_bytes == 0;
  return plan;
}

u64 first_row_from(const jobs::RowJob& job, u64 values) {
  if (!job.offsets) return std::min(divide_up(values, job.columns), job.rows);
  return base::partition_point(0, job.rows,
                               [&](u64 row) { return job.offsets[row] - job.offsets[0] < values; });
}

}  // namespace lexrow::cpu::rows
