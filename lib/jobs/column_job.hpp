// The operations on tables of columns. lib/columns has their algorithms, for both back ends.
#pragma once

#include <variant>
#include <vector>

#include "jobs/column.hpp"

namespace lexrow::jobs {

/// At least one, all with the same number of rows.
using Columns = std::vector<Column>;

/// Writes the first `kept` entries of the order of at least one row.
struct OrderTask {
  Indices order{};
  u64 kept = 0;
};

/// Finds the distinct ones among at least one row.
struct DistinctTask {
  Indices ranks{};  ///< Optional: the dense rank of each row.
  Indices first{};
  Indices counts{};          ///< Optional, and never together with `ranks`.
  bool input_order = false;  ///< Sorts `first`, and so goes with neither.
  u64* distinct = nullptr;
};

/// Writes the order of the rows, and the bounds of its groups of equal rows.
struct GroupTask {
  Indices order{};
  Indices bounds{};
  u64* bound_count = nullptr;  ///< Gets one more than there are groups.
};

/// Tells whether at least one row is sorted.
struct SortedTask {
  Indices order{};  ///< Optional, and checked.
  bool* sorted = nullptr;
};

/// Tells for at least one query whether a table in any order has it.
struct MemberTask {
  u8* found = nullptr;
};

/// For at least one query, finds the rows of one sorted column of text that start with it.
struct PrefixTask {
  Indices order{};  ///< Optional, and checked.
  Indices begins{};
  Indices ends{};
};

/// Finds the places of at least one query in a sorted table, which may be empty.
struct SearchTask {
  Indices order{};  ///< Optional, and checked.
  bool right = false;
  Indices places{};  ///< Optional.
  /// Optional, and for the left side: whether the row there equals the query.
  u8* found = nullptr;
};

/// Writes the order of sorted tables, which have at least one row in all.
struct MergeTask {
  Indices order{};
  u64 rows = 0;
};

struct ColumnJob {
  using Task = std::variant<OrderTask, DistinctTask, GroupTask, SortedTask, MemberTask, PrefixTask,
                            SearchTask, MergeTask>;
  static constexpr Split split = Split::none;

  std::vector<Columns> tables;  ///< The table and then any queries, or else those to merge.
  Memory memory = Memory::host;
  Task task{};

  [[nodiscard]] u64 table_rows() const { return tables.front().front().rows; }
  [[nodiscard]] u64 query_rows() const { return tables.back().front().rows; }

  Operands operands();
  [[nodiscard]] Cost cost(InstructionSet set) const;
  void run(const cpu::HostWorkspace& workspace) const;
  void run(const cuda::Workspace& workspace) const;
};

}  // namespace lexrow::jobs
