#pragma once

#include <string_view>

#include "jobs/indices.hpp"
#include "jobs/operation.hpp"

namespace lexrow::jobs {

/// Checks the caller's offsets or positions, before any other job relies on them. It throws
/// `invalid_argument` for one that is wrong. On a GPU it waits for the stream.
struct OffsetsJob {
  static constexpr Split split = Split::none;

  Memory memory = Memory::host;
  Indices entries{};
  u64 count = 0;  ///< At least 1.
  u64 limit = 0;  ///< The largest entry that is valid.
  std::string_view noun = "offset";

  /// If set, each entry has to be at least `least_gap` above the one before, and this is filled in.
  OffsetRange* range = nullptr;
  u64 least_gap = 0;

  Operands operands() { return {{noun, Access::read, entries, count}}; }
  [[nodiscard]] static Cost cost(InstructionSet /*set*/) { return {}; }
  void run(const cpu::HostWorkspace& workspace) const;
  void run(const cuda::Workspace& workspace) const;
};

}  // namespace lexrow::jobs
