// The operations on tables of columns. lib/columns has their algorithms, for both back ends.
#pragma once

#include <span>
#include <vector>

#include "jobs/column.hpp"

namespace lexrow::jobs {

/// At least one, all with the same number of rows.
using Columns = std::vector<Column>;

/// Writes the first `kept` entries of the order of at least one row.
struct OrderJob {
  static constexpr Split split = Split::none;

  Columns table;
  Memory memory = Memory::host;
  Indices order{};
  u64 kept = 0;

  Operands operands();
  [[nodiscard]] Cost cost(InstructionSet set) const;
  void run(const cpu::HostWorkspace& workspace) const;
  void run(const cuda::Workspace& workspace) const;
};

/// Writes the dense ranks of at least one row.
struct RankJob {
  static constexpr Split split = Split::none;

  Columns table;
  Memory memory = Memory::host;
  Indices ranks{};
  Indices first{};
  u64* distinct = nullptr;

  Operands operands();
  [[nodiscard]] Cost cost(InstructionSet set) const;
  void run(const cpu::HostWorkspace& workspace) const;
  void run(const cuda::Workspace& workspace) const;
};

/// Finds the distinct ones among at least one row.
struct DistinctJob {
  static constexpr Split split = Split::none;

  Columns table;
  Memory memory = Memory::host;
  Indices first{};
  Indices counts{};          ///< Optional.
  bool input_order = false;  ///< Sorts `first`, and so goes without `counts`.
  u64* distinct = nullptr;

  Operands operands();
  [[nodiscard]] Cost cost(InstructionSet set) const;
  void run(const cpu::HostWorkspace& workspace) const;
  void run(const cuda::Workspace& workspace) const;
};

/// Writes the order of the rows, and the bounds of its groups of equal rows.
struct GroupJob {
  static constexpr Split split = Split::none;

  Columns table;
  Memory memory = Memory::host;
  Indices order{};
  Indices bounds{};
  u64* bound_count = nullptr;  ///< Gets one more than there are groups.

  Operands operands();
  [[nodiscard]] Cost cost(InstructionSet set) const;
  void run(const cpu::HostWorkspace& workspace) const;
  void run(const cuda::Workspace& workspace) const;
};

/// Tells whether at least one row is sorted.
struct SortedJob {
  static constexpr Split split = Split::none;

  Columns table;
  Memory memory = Memory::host;
  Indices order{};  ///< Optional, and checked.
  bool* sorted = nullptr;

  Operands operands();
  [[nodiscard]] Cost cost(InstructionSet set) const;
  void run(const cpu::HostWorkspace& workspace) const;
  void run(const cuda::Workspace& workspace) const;
};

/// Tells for at least one query whether a table in any order has it.
struct MemberJob {
  static constexpr Split split = Split::none;

  Columns table;
  Columns queries;
  Memory memory = Memory::host;
  u8* found = nullptr;

  Operands operands();
  [[nodiscard]] Cost cost(InstructionSet set) const;
  void run(const cpu::HostWorkspace& workspace) const;
  void run(const cuda::Workspace& workspace) const;
};

/// For at least one prefix, finds the rows of a sorted column of text that start with it.
struct PrefixJob {
  static constexpr Split split = Split::none;

  Column text;
  Columns prefixes;  ///< One column.
  Memory memory = Memory::host;
  Indices order{};  ///< Optional, and checked. So are the codes of `text`.
  Indices begins{};
  Indices ends{};

  Operands operands();
  [[nodiscard]] Cost cost(InstructionSet set) const;
  void run(const cpu::HostWorkspace& workspace) const;
  void run(const cuda::Workspace& workspace) const;
};

/// Finds the places of at least one query in a sorted table, which may be empty.
struct SearchJob {
  static constexpr Split split = Split::none;

  Columns table;
  Columns queries;
  Memory memory = Memory::host;
  Indices order{};  ///< Optional, and checked.
  bool right = false;
  Indices places{};  ///< Optional.
  u8* found =
      nullptr;  ///< Optional, and for the left side: whether the row there equals the query.

  Operands operands();
  [[nodiscard]] Cost cost(InstructionSet set) const;
  void run(const cpu::HostWorkspace& workspace) const;
  void run(const cuda::Workspace& workspace) const;
};

/// Writes the order of sorted tables, which have at least one row in all.
struct MergeJob {
  static constexpr Split split = Split::none;

  std::vector<Columns> tables;
  Memory memory = Memory::host;
  u64 rows = 0;
  Indices order{};

  Operands operands();
  [[nodiscard]] Cost cost(InstructionSet set) const;
  void run(const cpu::HostWorkspace& workspace) const;
  void run(const cuda::Workspace& workspace) const;
};

}  // namespace lexrow::jobs
