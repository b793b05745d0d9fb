// Turns the caller's columns into those of a job.
#pragma once

#include <string>
#include <vector>

#include <lexrow/columns.hpp>

#include "jobs/column_job.hpp"
#include "tables/storage.hpp"

namespace lexrow::api {

/// What the same column of another table has to match, and is compared by.
struct ColumnKind {
  Column flags;
  bool is_arrow = false;
  std::string meaning{};  ///< As in `tables::PlainColumn`.
};

struct CheckedColumns {
  tables::Storage storage;
  jobs::Columns columns{};  ///< They point into `storage`, and at the caller's arrays.
  std::vector<ColumnKind> kinds{};

  [[nodiscard]] u64 rows() const { return columns.front().rows; }
  [[nodiscard]] Memory memory() const { return storage.memory(); }
};

struct ColumnChecks {
  Context* lender = nullptr;  ///< Of the memory for encodings, if not the call's own context.
  bool reversed = false;      ///< Turns every column's direction round.
  /// The table is to be compared with this one, and so takes its flags.
  const CheckedColumns* model = nullptr;
  std::string where{};  ///< Follows a column's number in an error.
};

CheckedColumns checked_columns(Context& context, const Columns& table,
                               const ColumnChecks& checks = {});

CheckedColumns checked_queries(Context& context, const Columns& queries,
                               const CheckedColumns& table);

/// Runs the task on the table, and on the queries if it takes any. No queries mean no work.
void run_task(Context& context, const jobs::ColumnJob::Task& task, const CheckedColumns& table,
              const CheckedColumns* queries = nullptr);

/// A byte for each of `count` queries.
u8* checked_flags(Array found, u64 count);

}  // namespace lexrow::api
