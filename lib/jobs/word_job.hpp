#pragma once

#include "jobs/table.hpp"

namespace lexrow::jobs {

/// The most scratch that the CUDA word sorter takes.
constexpr u64 sorting_bytes_per_word = 40;

struct WordResult {
  u64 distinct = 0;  ///< Known only for counts and ranks.
  unsigned rounds = 0;
};

/// A checked request to sort at least one word.
struct WordJob {
  static constexpr Split split = Split::by_key_range;

  enum class Output {
    order,
    sorted,   ///< The words, and for strings `sorted_offsets`.
    offsets,  ///< An indirect table's own, permuted.
    counts,   ///< With `first`.
    ranks,    ///< With `first`, unless that is null.
  };

  Table table{};
  Memory memory = Memory::host;
  bool descending = false;

  Output output = Output::order;
  Indices order{};
  u8* sorted = nullptr;  ///< May be `table.bytes`, if words of one width lie back to back there.
  Indices sorted_offsets{};
  Indices first{};
  Indices counts{};
  Indices ranks{};
  WordResult* result = nullptr;  ///< Needed only by the executor.

  Operands operands();
  [[nodiscard]] Cost cost(InstructionSet set) const;
  void run(const cpu::HostWorkspace& workspace) const;
  void run(const cuda::Workspace& workspace) const;
};

/// Of ordering `count` words that have `bytes` bytes in all.
Cost sorting_cost(u64 count, u64 bytes);

}  // namespace lexrow::jobs
