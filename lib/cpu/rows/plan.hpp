// The decisions that hold for a whole job.
#pragma once

#include "jobs/row_job.hpp"

namespace lexrow::cpu::rows {

struct RowPlan {
  u64 values = 0;  ///< In all rows together.
  /// Rows from this length on would leave threads idle, so all threads sort each of them together.
  u64 shared_length = 0;
  u64 longest = 0;
  u64 longest_unshared = 0;
  u32 item_bytes = 0;
  /// The columns, if whole rows suit the network, and otherwise 0.
  u64 batch_columns = 0;
  /// An argsort of rows so short that calls for each one would cost more than sorting it. They lie
  /// back to back, and are packed a group at a time.
  bool packs_groups = false;
  /// Each row's items take the place of its output, and need no scratch memory.
  bool items_in_output = false;
};

RowPlan make_plan(const jobs::RowJob& job, unsigned threads);

/// The first row that starts `values` or more into the job, or the number of rows.
u64 first_row_from(const jobs::RowJob& job, u64 values);

}  // namespace lexrow::cpu::rows
