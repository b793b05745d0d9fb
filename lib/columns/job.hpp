#pragma once

#include <variant>
#include <vector>

#include "columns/groups.hpp"
#include "columns/members.hpp"
#include "columns/merge.hpp"
#include "columns/order.hpp"
#include "columns/prefixes.hpp"
#include "columns/search.hpp"

namespace lexrow::columns {

/// Each task has an overload of `perform`.
template <class Primitives>
void run_job(const Primitives& run, const jobs::ColumnJob& job) {
  std::vector<ColumnTable> tables;
  tables.reserve(job.tables.size());
  for (const jobs::Columns& columns : job.tables) tables.push_back(open_table(run, columns));
  std::visit([&](const auto& task) { perform(run, tables, task); }, job.task);
}

}  // namespace lexrow::columns
