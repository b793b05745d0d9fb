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

/// Finds the places of at least one query in a sorted table, which may be empty.
struct SearchJob {
  static constexpr Split split = Split::none;

  Columns table;
  Columns queries;
  Memory memory = Memory::host;
  Indices order{};  ///< Optional, and checked.
  bool right = false;
  Indices places{};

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
